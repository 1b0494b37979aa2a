import { fieldsOf } from '../../domain/fields';
import type { JsonObject } from '../../domain/json';
import type { Slot } from '../builtin/cards/slots';
import type { Offer } from './shortlist';

// A card may run to half a megabyte, and its owner must not decide what planning costs.
const MOST = { name: 100, description: 400, hint: 100, fields: 16, options: 12 };

const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).replace(/\p{Surrogate}/gu, '')}…` : text;

function typeOf({ type = 'any', list, format }: Slot): string {
  return clipped(`${format ?? type}${list ? '[]' : ''}`, MOST.name);
}

function inputOf(slot: Slot, about: unknown): JsonObject {
  const { name, required, pattern, kind, values } = slot;
  return {
    name: clipped(name, MOST.name),
    type: typeOf(slot),
    required: required || undefined,
    about: typeof about === 'string' ? clipped(about, MOST.hint) : undefined,
    pattern: pattern && clipped(pattern, MOST.hint),
    oneOf:
      kind === 'choice'
        ? values
            .slice(0, MOST.options)
            .map((value) => (typeof value === 'string' ? clipped(value, MOST.hint) : value))
        : undefined,
  };
}

/** A skill as a model sees it. Who offers it, at what price and where, is none of the model's business. */
function describeOffer({ handle, profile }: Offer, wanted: ReadonlySet<string>): JsonObject {
  const { capability, inputs, outputs, action } = profile;
  const schemas = new Map(fieldsOf(capability.inputSchema).map(({ name, schema }) => [name, schema]));
  const first = (slots: Slot[], matters: (slot: Slot) => boolean): Slot[] =>
    slots.toSorted((a, b) => Number(matters(b)) - Number(matters(a))).slice(0, MOST.fields);
  return {
    skill: handle,
    name: clipped(capability.name, MOST.name),
    description: clipped(capability.description, MOST.description),
    changesThings: action ? true : undefined,
    inputs: first(inputs, ({ required }) => required).map((slot) =>
      inputOf(slot, schemas.get(slot.name)?.description),
    ),
    outputs: first(outputs, ({ name, kind }) => kind === 'identifier' || wanted.has(name)).map(
      (slot) => `${clipped(slot.name, MOST.name)}: ${typeOf(slot)}`,
    ),
  };
}

export function describeOffers(offers: Map<string, Offer>): JsonObject[] {
  const all = [...offers.values()];
  const wanted = new Set(all.flatMap(({ profile }) => profile.inputs.map(({ name }) => name)));
  return all.map((offer) => describeOffer(offer, wanted));
}
