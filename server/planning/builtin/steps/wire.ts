import type { JsonObject } from '../../../domain/json';
import type { Wire } from '../../../domain/plan';
import type { Principal } from '../../../domain/principal';
import { argumentsIn, type Arguments } from '../values/arguments';
import { CLAIM, claimOn, type Profile } from '../cards/profile';
import type { Slot } from '../cards/slots';
import { areKin, listsFor, supplyOf } from '../cards/supply';
import { addDraft, type Draft } from './draft';
import type { Mention } from '../values/mentions';
import { draftSlot, findingsSlot, isChecker, isWriter } from '../cards/finishers';
import { stepReferredTo, wireByReference } from './references';
import type { Clause } from '../text/clauses';
import { TRANSFORMS } from '../text/english';
import type { Earlier } from '../text/earlier';
import { isSpecific } from '../match/reading';
import type { Token } from '../text/tokens';

/** What stays the same while a plan is put together. */
export interface Bench {
  drafts: Draft[];
  /** Skills that may be added unasked: they only read, and the envelope allows them. */
  helpers: Profile[];
  input: JsonObject;
  principal: Principal;
  everything: Token[];
  /** Empty but in a follow-up that names nothing itself. */
  earlier: Earlier;
}

/** What one step is for. */
export interface Job {
  clause: Clause;
  instruction: string;
  /** Its own words first, then those of the background. */
  own: Token[];
  background: Token[];
  /** Steps that serve the same clause. */
  partners: Draft[];
  /** Fields whose value is settled, when one clause names several records. */
  fixed?: Map<Slot, Mention>;
}

const MOST_SUPPLY_DEPTH = 3;
/** After one of these, the amount meant is not the one on record. */
const PART =
  /\b(?:half|third|quarter|part|partial|partially|percent|some|one of|shipping|difference|except|less|minus)\b|%/i;

const valueOf = (slot: Slot, mentions: Mention[]): Wire => ({
  from: 'value',
  value: slot.list ? [...new Set(mentions.map(({ value }) => value))] : mentions[0]?.value,
});

function fromSteps(slot: Slot, drafts: Draft[]): Wire | undefined {
  const offers = drafts.flatMap((draft) => {
    const supply = supplyOf(draft.profile, slot);
    // A step that was handed the key only repeats it, so the next need not wait for that step.
    const repeats = slot.key && !slot.pattern && draft.inputs[slot.name]?.from === 'step';
    return supply && !repeats ? [{ ...supply, step: draft.id }] : [];
  });
  const [best] = offers.toReversed().sort((a, b) => b.agreement - a.agreement);
  return best && { from: 'step', step: best.step, path: best.path };
}

function concernsAnother(draft: Draft, { inputs: slots }: Profile, inputs: Record<string, Wire>): boolean {
  return slots.some(({ name, kind }) => {
    const [own, other] = [inputs[name], draft.inputs[name]];
    return (
      (kind === 'identifier' || kind === 'name') &&
      own?.from === 'value' &&
      other?.from === 'value' &&
      own.value !== other.value
    );
  });
}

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
  job: Job,
  bench: Bench,
  chain: Profile[],
): Wire | undefined {
  if (chain.length > MOST_SUPPLY_DEPTH) return undefined;
  const said = new Set(job.own.flatMap((token) => token.terms));
  const offers = bench.helpers.flatMap((profile) => {
    const supply = chain.includes(profile) ? null : supplyOf(profile, slot);
    if (!supply || !isLookedUp(slot, profile)) return [];
    const trial = { ...bench, drafts: [...bench.drafts] };
    const inputs = wireInputs(profile, job, trial, [...chain, profile]);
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
  bench.drafts.push(...best.drafts.slice(bench.drafts.length));
  const { profile, inputs, path } = best;
  const { id } = addDraft(bench.drafts, {
    profile,
    inputs,
    instruction: job.instruction,
    answers: false,
  });
  return { from: 'step', step: id, path };
}

/** The text of earlier steps, for a skill that writes from findings or checks a draft. */
function fromText(slot: Slot, profile: Profile, { drafts }: Bench): Wire | undefined {
  const answers = drafts.filter((draft) => draft.answers);
  const writes = isWriter(profile) && slot === findingsSlot(profile);
  const steps = writes ? answers : isChecker(profile) && slot === draftSlot(profile) ? answers.slice(-1) : [];
  if (steps.length === 0) return undefined;
  // A writer that loses its findings can still write from the last thing that was gathered for them.
  const gathered = writes ? drafts.findLast((draft) => !draft.answers) : undefined;
  return { from: 'text', steps: steps.map(({ id }) => id), ...(gathered && { otherwise: [gathered.id] }) };
}

/**
 * Finds each input of a skill, adding supplying steps to the bench where they are needed. What cannot be
 * found is left out, and the run asks for it.
 */
export function wireInputs(
  profile: Profile,
  job: Job,
  bench: Bench,
  chain = [profile],
): Record<string, Wire> {
  const { clause, partners, fixed } = job;
  // What is quoted in a report of a fault is an error message, which says little without the words around it.
  const [goal = profile] = chain;
  const reportsFault =
    goal !== profile &&
    claimOn(goal, 'fault') >= CLAIM.example &&
    goal.inputs.every(({ kind }) => kind !== 'prose');
  const givenBy = (tokens: Token[]): Arguments =>
    new Map([...argumentsIn(profile, tokens)].filter(([{ kind }]) => !reportsFault || kind !== 'prose'));
  const own = givenBy(job.own);
  const around = givenBy(job.background);
  const anywhere = argumentsIn(profile, bench.everything);
  const earlier = bench.drafts.filter((draft) => draft.answers || partners.includes(draft));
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
    (PART.test(job.instruction) || job.own.some((token) => token.kind === 'money'));

  fill(({ name }) => Object.hasOwn(bench.input, name) && { from: 'input', path: name });
  fill(({ name }) => {
    const value = bench.principal.attributes[profile.capability.bindings[name] ?? ''];
    return value !== undefined && { from: 'value', value };
  });
  fill((slot) => fixed?.has(slot) && { from: 'value', value: fixed.get(slot)?.value });
  fill((slot) => slot.kind === 'identifier' && fromSame(slot, partners));
  // Capitalised words that another skill lists as an option are no name, unless this one lists them too.
  const isOption = ({ certain, value: said }: Mention): boolean =>
    !certain &&
    bench.helpers.some(({ inputs: slots }) =>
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
    !job.own.some(({ lower }) => ['id', 'number', 'identifier'].includes(lower)) &&
    bench.helpers.some(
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
  fill((slot) => fromText(slot, profile, bench));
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
  const recalled = argumentsIn(profile, bench.earlier.tokens);
  const hasSubject = bench.everything.some(isSpecific);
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
      fromSame(slot, slot.kind === 'prose' ? earlier : bench.drafts),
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
        bench.drafts.filter((draft) => !draft.answers && !guessesAmount(slot)),
      ) ??
        fromSupplier(slot, profile, job, bench, chain)),
  );
  // What is to be taken must first be found, unless the request says exactly which.
  const isOffered = (slot: Slot, lister: Profile): boolean =>
    slot.required &&
    !guessesAmount(slot) &&
    lister.outputs.some(({ name }) => name === slot.name) &&
    !lister.inputs.some(({ name, required }) => required && name === slot.name);
  const lister =
    isGoal &&
    bench.helpers.find(
      (other) => listsFor(other, profile) && [...waiting].some((slot) => isOffered(slot, other)),
    );
  if (lister) {
    const { id } =
      bench.drafts.findLast((draft) => draft.profile === lister) ??
      addDraft(bench.drafts, {
        profile: lister,
        inputs: wireInputs(lister, job, bench, [...chain, lister]),
        instruction: job.instruction,
        answers: false,
      });
    fill((slot) => isOffered(slot, lister) && { from: 'step', step: id, path: slot.name });
  }
  const words =
    goesOn && !profile.action ? `${bench.earlier.text}\n${job.instruction}`.trim() : job.instruction;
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
  // A step that was added for this job has worked on the same words, so what it found is worth passing on.
  const suppliers = bench.drafts.filter((draft) => !draft.answers && draft.instruction === job.instruction);
  // An optional figure is a filter, and what one search found must not narrow the next.
  fill((slot) => slot.kind !== 'number' && !guessesAmount(slot) && fromSame(slot, suppliers));
  return inputs;
}
