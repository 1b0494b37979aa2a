import type { PlanStep, RunRequest, Wire } from '../../domain/plan';
import type { Principal } from '../../domain/principal';
import { draftSlot, findingsSlot } from '../builtin/cards/finishers';
import type { Profile } from '../builtin/cards/profile';
import type { Slot } from '../builtin/cards/slots';
import { rarityAmong, read } from '../builtin/match/reading';
import { wireInputs } from '../builtin/steps/wire/inputs';
import { clausesOf, type Clause } from '../builtin/text/clauses';
import { tokenize, type Token } from '../builtin/text/tokens';
import { argumentsIn } from '../builtin/values/arguments';
import { hasTwins, type TemplateStep } from './structure';

/** A template's step, with the card of a skill that could serve it. */
export interface Part extends TemplateStep {
  profile: Profile;
}

export interface Asked extends Pick<RunRequest, 'text' | 'input'> {
  principal: Principal;
  tokens: Token[];
  clauses: Clause[];
}

export function askedOf({ text, input }: RunRequest, principal: Principal, parts: Part[]): Asked {
  const tokens = tokenize(text);
  const verbs = new Set(parts.flatMap(({ profile }) => profile.verbs));
  return { text, input, principal, tokens, clauses: clausesOf(text, tokens, (term) => verbs.has(term)) };
}

const tokensOf = (clauses: Clause[]): Token[] => clauses.flatMap(({ tokens }) => tokens);

/** In a request of several parts, the step that each part is for. */
function ownersOf(asks: Clause[], parts: Part[]): Map<Clause, Part> {
  const goals = parts.filter(({ asked }) => asked);
  if (asks.length < 2 || goals.length < 2) return new Map();
  const rarity = rarityAmong(goals.map(({ profile }) => profile));
  return new Map(
    asks.flatMap((clause) => {
      const [best] = goals
        .map((part) => ({ part, score: read(part.profile, clause.tokens, rarity).score }))
        .sort((a, b) => b.score - a.score);
      return best && best.score > 0 ? [[clause, best.part] as const] : [];
    }),
  );
}

/** The template's wire stands where the request would only be repeated. Otherwise the request's own value wins. */
function prefersWire(slot: Slot, { profile }: Part): boolean {
  return slot.kind === 'prose' || slot === findingsSlot(profile) || slot === draftSlot(profile);
}

function inputsFor(
  part: Part,
  parts: Part[],
  { instruction, own }: { instruction: string; own: Clause[] },
  { input, principal, tokens, clauses }: Asked,
): Record<string, Wire> | null {
  const { profile, wires } = part;
  const [clause] = own;
  if (!clause) return null;
  // Two values for one argument call for two steps, which this template does not have.
  for (const [{ list, kind }, mentions] of argumentsIn(profile, tokensOf(own)))
    if (!list && kind !== 'prose' && new Set(mentions.map(({ value }) => value)).size > 1) return null;

  const background = tokensOf(clauses.filter((other) => other.mood === 'statement' && !own.includes(other)));
  const goal = parts.findLast(({ asked }) => asked)?.profile ?? profile;
  const helpers = parts.map((other) => other.profile);
  const found = wireInputs(
    profile,
    { clause, instruction, own: tokensOf(own), background, partners: [] },
    { drafts: [], helpers, input, principal, everything: tokens, earlier: { text: '', tokens: [] } },
    part.asked ? [profile] : [goal, profile],
  );
  const handed = parts.flatMap((other) => (part.after.includes(other.id) ? other.profile.outputs : []));
  const inputs: Record<string, Wire> = {};
  for (const slot of profile.inputs) {
    const wired = wires[slot.name];
    // Only what the request gives is taken. Which step supplies which is the template's to say.
    const said = ['value', 'input'].includes(found[slot.name]?.from ?? '') ? found[slot.name] : undefined;
    const wire = said?.from !== 'input' && prefersWire(slot, part) ? (wired ?? said) : (said ?? wired);
    // Whether "all of it" or "half" is meant is for a planner to read.
    if (profile.action && slot.kind === 'money' && wire?.from === 'step') return null;
    if (wire) inputs[slot.name] = wire;
    else if (slot.required && !handed.some(({ name }) => name === slot.name)) return null;
  }
  return inputs;
}

/** The template's steps with this request's own words and values. Null when it leaves any in doubt. */
export function fill(parts: Part[], asked: Asked, match: number): PlanStep[] | null {
  const { text, clauses } = asked;
  // Which value goes to which of two like steps is not something that a structure can say.
  if (hasTwins(parts)) return null;
  const asks = clauses.filter(({ mood }) => mood !== 'statement');
  const owners = ownersOf(asks, parts);
  const steps: PlanStep[] = [];
  for (const part of parts) {
    const { id, capability, family, after, checks } = part;
    const hasOwn = asks.some((clause) => owners.get(clause) === part);
    const told = hasOwn ? clauses.filter((clause) => (owners.get(clause) ?? part) === part) : clauses;
    const instruction = hasOwn ? told.map((clause) => clause.text).join('\n') : text;
    const own = told.some((clause) => asks.includes(clause))
      ? told.filter((one) => asks.includes(one))
      : told;
    const inputs = inputsFor(part, parts, { instruction, own }, asked);
    if (!inputs) return null;
    steps.push({ id, capability, family, after, checks, instruction, inputs, ...(part.asked && { match }) });
  }
  return steps;
}

/** Whether filling gives every value that a planner gave. If not, such requests need a planner. */
export function reproduces(filled: PlanStep[] | null, planned: PlanStep[], parts: Part[]): boolean {
  const same = (a: unknown, b: unknown): boolean =>
    JSON.stringify(a)?.toLowerCase() === JSON.stringify(b)?.toLowerCase();
  return planned.every(({ family, inputs }) => {
    const made = filled?.find((step) => step.family === family);
    const part = parts.find((one) => one.family === family);
    return (
      made &&
      part?.profile.inputs.every((slot) => {
        const wire = inputs[slot.name];
        const isValue = wire?.from === 'value' || wire?.from === 'input';
        return !isValue || prefersWire(slot, part) || same(wire, made.inputs[slot.name]);
      })
    );
  });
}
