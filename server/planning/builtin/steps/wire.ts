import type { Wire } from '../../../domain/plan';
import { argumentsIn, type Arguments } from '../values/arguments';
import { CLAIM, claimOn, type Profile } from '../cards/profile';
import type { Slot } from '../cards/slots';
import { areKin, listsFor, supplyOf } from '../cards/supply';
import type { Assembly, Purpose } from './assembly';
import { addDraft, type Draft } from './draft';
import type { Mention } from '../values/mentions';
import { draftSlot, findingsSlot, isChecker, isWriter } from '../cards/finishers';
import { concernsAnother, fromSteps, fromText } from './from-steps';
import { stepReferredTo, wireByReference } from './references';
import { TRANSFORMS } from '../text/english';
import { isSpecific } from '../match/reading';
import type { Token } from '../text/tokens';

const MOST_SUPPLY_DEPTH = 3;
/** After one of these, the amount meant is not the one on record. */
const PART =
  /\b(?:half|third|quarter|part|partial|partially|percent|some|one of|shipping|difference|except|less|minus)\b|%/i;

const valueOf = (slot: Slot, mentions: Mention[]): Wire => ({
  from: 'value',
  value: slot.list ? [...new Set(mentions.map(({ value }) => value))] : mentions[0]?.value,
});

/** Whether a field holds something that people look up rather than type. */
function isLookedUp(slot: Slot, supplier: Profile): boolean {
  if (slot.kind === 'identifier' || slot.kind === 'structure') return true;
  if (slot.kind === 'name' && slot.words.length > 1) return supplier.nameTerms.includes(slot.label[0] ?? '');
  // A skill that reads free text and labels it, such as a classifier, gives what the text only implies.
  const labels = supplier.inputs.length > 0 && supplier.inputs.every(({ kind }) => kind === 'prose');
  return (
    labels && (slot.kind === 'choice' || slot.kind === 'string') && supplyOf(supplier, slot)?.agreement === 1
  );
}

/** Adds the step that best supplies a field, and those that it needs in turn. */
function fromSupplier(
  slot: Slot,
  consumer: Profile,
  purpose: Purpose,
  assembly: Assembly,
  chain: Profile[],
): Wire | undefined {
  if (chain.length > MOST_SUPPLY_DEPTH) return undefined;
  const said = new Set(purpose.own.flatMap((token) => token.terms));
  const offers = assembly.helpers.flatMap((profile) => {
    const supply = chain.includes(profile) ? null : supplyOf(profile, slot);
    if (!supply || !isLookedUp(slot, profile)) return [];
    const trial = { ...assembly, drafts: [...assembly.drafts] };
    const inputs = wireInputs(profile, purpose, trial, [...chain, profile]);
    const lacking = profile.inputs.filter(({ name, required }) => required && !inputs[name]);
    // What the requester must be asked for anyway, the supplier may ask for and hand on.
    const complete = lacking.every(
      ({ name }) =>
        name !== slot.name &&
        consumer.inputs.some((own) => own.required && own.name === name && supplyOf(profile, own)),
    );
    // With nothing to go on, a lookup would return some record, but not the one that was meant.
    const blind = slot.kind === 'identifier' && Object.keys(inputs).length + lacking.length === 0;
    if (!complete || blind) return [];
    const kinship = Number(
      profile.capability.agentId === consumer.capability.agentId ||
        profile.nameTerms[0] === consumer.nameTerms[0],
    );
    const related =
      profile.nameTerms.filter((term) => said.has(term) || consumer.vocabulary.has(term)).length /
      (profile.nameTerms.length + 1);
    return [
      {
        profile,
        inputs,
        path: supply.path,
        drafts: trial.drafts,
        merit: supply.agreement + 0.3 * kinship + 0.5 * related - 0.3 * trial.drafts.length - lacking.length,
      },
    ];
  });
  const [best] = offers.sort((a, b) => b.merit - a.merit);
  if (!best) return undefined;
  assembly.drafts.push(...best.drafts.slice(assembly.drafts.length));
  const { profile, inputs, path } = best;
  const { id } = addDraft(assembly.drafts, {
    profile,
    inputs,
    instruction: purpose.instruction,
    answers: false,
  });
  return { from: 'step', step: id, path };
}

/**
 * Finds each input of a skill, adding supplying steps to the assembly where they are needed. What cannot be
 * found is left out, and the run asks for it.
 */
export function wireInputs(
  profile: Profile,
  purpose: Purpose,
  assembly: Assembly,
  chain = [profile],
): Record<string, Wire> {
  const { clause, partners, fixed } = purpose;
  // What is quoted in a report of a fault is an error message, which says little without the words around it.
  const [goal = profile] = chain;
  const reportsFault =
    goal !== profile &&
    claimOn(goal, 'fault') >= CLAIM.example &&
    goal.inputs.every(({ kind }) => kind !== 'prose');
  const givenBy = (tokens: Token[]): Arguments =>
    new Map([...argumentsIn(profile, tokens)].filter(([{ kind }]) => !reportsFault || kind !== 'prose'));
  const own = givenBy(purpose.own);
  const around = givenBy(purpose.background);
  const anywhere = argumentsIn(profile, assembly.everything);
  const earlier = assembly.drafts.filter((draft) => draft.answers || partners.includes(draft));
  const isGoal = chain.length === 1;
  const material = TRANSFORMS.has(profile.verbs[0] ?? '') ? partners.at(-1) : undefined;
  const referred = isGoal ? (material ?? stepReferredTo(clause, earlier, profile)) : undefined;
  // "…and what is the total?" is about the records just found; "…and what is our total?" is not.
  const leansOnEarlier =
    !clause.tokens.some(({ lower }) => ['our', 'my', 'all', 'we', 'overall'].includes(lower)) &&
    (own.size === 0 ||
      !clause.tokens.some(({ terms }) => terms.some((term) => profile.nameTerms.includes(term))));
  const finishes = isWriter(profile) || isChecker(profile);
  const inputs: Record<string, Wire> = {};
  const waiting = new Set(profile.inputs);

  /** Tries one source on every field that is still open, so that a surer source always comes first. */
  function fill(source: (slot: Slot) => Wire | false | undefined): void {
    for (const slot of waiting) {
      const wire = source(slot);
      if (!wire) continue;
      inputs[slot.name] = wire;
      waiting.delete(slot);
    }
  }
  // What a lookup of one record found must never go to a step about another.
  const fromSame = (slot: Slot, drafts: Draft[]): Wire | undefined =>
    fromSteps(
      slot,
      drafts.filter((draft) => !concernsAnother(draft, profile, inputs)),
    );
  const stated = (slot: Slot, mentions: Mention[] | undefined): Wire | undefined =>
    mentions && valueOf(slot, mentions);
  const sure = (mentions: Mention[] | undefined): Mention[] | undefined =>
    mentions?.some(({ certain }) => certain) ? mentions : undefined;
  const guessesAmount = (slot: Slot): boolean =>
    profile.action !== null &&
    slot.kind === 'money' &&
    (PART.test(purpose.instruction) || purpose.own.some((token) => token.kind === 'money'));

  fill(({ name }) => Object.hasOwn(assembly.input, name) && { from: 'input', path: name });
  fill(({ name }) => {
    const value = assembly.principal.attributes[profile.capability.bindings[name] ?? ''];
    return value !== undefined && { from: 'value', value };
  });
  fill((slot) => fixed?.has(slot) && { from: 'value', value: fixed.get(slot)?.value });
  fill((slot) => slot.kind === 'identifier' && fromSame(slot, partners));
  // Capitalised words that another skill lists as an option are no name, unless this one lists them too.
  const isOption = ({ certain, value: said }: Mention): boolean =>
    !certain &&
    assembly.helpers.some(({ inputs: slots }) =>
      slots.some(
        ({ kind, values }) =>
          kind === 'choice' &&
          values.some((value) => String(value).toLowerCase() === String(said).toLowerCase()),
      ),
    );
  fill(
    (slot) =>
      slot.kind === 'name' &&
      !profile.action &&
      own.get(slot)?.every(isOption) &&
      stated(slot, sure(around.get(slot))),
  );
  for (const [slot, mentions] of own)
    if (
      slot.kind === 'name' &&
      !slot.required &&
      !profile.action &&
      slot.values.length > 0 &&
      mentions.every(isOption)
    )
      own.delete(slot);
  // A model number is no id, unless it is called one or nothing could look the id up.
  const isLookedUpInstead = (slot: Slot): boolean =>
    slot.key &&
    !slot.pattern &&
    !purpose.own.some(({ lower }) => ['id', 'number', 'identifier'].includes(lower)) &&
    assembly.helpers.some(
      (other) =>
        other !== profile &&
        other.nameTerms[0] === profile.nameTerms[0] &&
        areKin(other, profile) &&
        supplyOf(other, slot) &&
        !other.inputs.some(({ key }) => key),
    );
  for (const slot of profile.inputs.filter(isLookedUpInstead))
    for (const found of [own, around, anywhere]) found.delete(slot);
  fill((slot) => (!finishes || slot.kind === 'prose') && stated(slot, own.get(slot)));
  fill((slot) => fromText(slot, profile, assembly));
  fill(
    (slot) =>
      !finishes &&
      stated(
        slot,
        slot.required || slot.kind === 'date'
          ? around.get(slot)
          : slot.kind === 'choice' && !slot.list
            ? undefined
            : sure(around.get(slot)),
      ),
  );
  fill((slot) => slot.required && slot.kind === 'identifier' && stated(slot, sure(anywhere.get(slot))));
  const recalled = argumentsIn(profile, assembly.earlier.tokens);
  const hasSubject = assembly.everything.some(isSpecific);
  const goesOn = clause.refersBack || !hasSubject;
  fill((slot) => {
    const mentions = sure(recalled.get(slot));
    const isOne = new Set(mentions?.map(({ value }) => value)).size === 1;
    const names = slot.kind === 'identifier' || slot.kind === 'name';
    return names && isOne && (slot.required || goesOn) && stated(slot, mentions);
  });

  const continues = (slot: Slot): boolean =>
    slot.required ||
    slot.key ||
    finishes ||
    (slot.kind === 'identifier' && (referred !== undefined || (isGoal && slot.list && leansOnEarlier)));
  fill(
    (slot) =>
      continues(slot) &&
      !guessesAmount(slot) &&
      fromSame(slot, slot.kind === 'prose' ? earlier : assembly.drafts),
  );
  const open = [...waiting].filter(({ required, kind }) => required && kind !== 'choice' && kind !== 'date');
  const pointed =
    referred &&
    !Object.values(inputs).some((wire) => wire.from === 'step' && wire.step === referred.id) &&
    open.find((slot) => wireByReference(slot, clause, referred));
  fill(
    (slot) => referred && slot === pointed && !guessesAmount(slot) && wireByReference(slot, clause, referred),
  );
  fill(
    (slot) =>
      slot.required &&
      slot.kind !== 'prose' &&
      slot.kind !== 'money' &&
      slot.kind !== 'number' &&
      stated(slot, anywhere.get(slot)),
  );
  fill(
    (slot) =>
      (slot.required || slot.key) &&
      (fromSame(
        slot,
        assembly.drafts.filter((draft) => !draft.answers && !guessesAmount(slot)),
      ) ??
        fromSupplier(slot, profile, purpose, assembly, chain)),
  );
  // What is to be taken must first be found, unless the request says exactly which.
  const isOffered = (slot: Slot, lister: Profile): boolean =>
    slot.required &&
    !guessesAmount(slot) &&
    lister.outputs.some(({ name }) => name === slot.name) &&
    !lister.inputs.some(({ name, required }) => required && name === slot.name);
  const lister =
    isGoal &&
    assembly.helpers.find(
      (other) => listsFor(other, profile) && [...waiting].some((slot) => isOffered(slot, other)),
    );
  if (lister) {
    const { id } =
      assembly.drafts.findLast((draft) => draft.profile === lister) ??
      addDraft(assembly.drafts, {
        profile: lister,
        inputs: wireInputs(lister, purpose, assembly, [...chain, lister]),
        instruction: purpose.instruction,
        answers: false,
      });
    fill((slot) => isOffered(slot, lister) && { from: 'step', step: id, path: slot.name });
  }
  const words =
    goesOn && !profile.action
      ? `${assembly.earlier.text}\n${purpose.instruction}`.trim()
      : purpose.instruction;
  fill((slot) => {
    const explains = slot.words.includes('reason');
    const isWork = slot === findingsSlot(profile) || slot === draftSlot(profile);
    return (
      slot.kind === 'prose' &&
      !slot.list &&
      !isWork &&
      (slot.required ||
        explains ||
        (slot === profile.inputs[0] && slot.words.some((word) => word === 'q' || word === 'query'))) && {
        from: 'value',
        value: words,
      }
    );
  });
  // A step that was added for this purpose has worked on the same words, so what it found is worth passing on.
  const suppliers = assembly.drafts.filter(
    (draft) => !draft.answers && draft.instruction === purpose.instruction,
  );
  // An optional figure is a filter, and what one search found must not narrow the next.
  fill((slot) => slot.kind !== 'number' && !guessesAmount(slot) && fromSame(slot, suppliers));
  return inputs;
}
