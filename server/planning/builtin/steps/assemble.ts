import { quoteOf, type Micros } from '../../../domain/money';
import type { PlanStep } from '../../../domain/plan';
import type { Goal, Goals } from '../match/goal';
import { argumentsIn } from '../values/arguments';
import { isDayInDoubt } from '../values/days';
import type { Profile } from '../cards/profile';
import { feeds, listsFor } from '../cards/supply';
import type { Assembly, Purpose } from './assembly';
import { addDraft, type Draft } from './draft';
import { isChecker, isWriter } from '../cards/finishers';
import { stepReferredTo } from './references';
import type { Clause } from '../text/clauses';
import { TRANSFORMS } from '../text/english';
import { wireInputs } from './wire/inputs';

const MOST_RECORDS_A_CLAUSE = 10;

/** "In March against April" is two periods to look at, where "from March to April" is one. */
function periodsOf({ action, inputs }: Profile, purpose: Purpose): Purpose[] {
  const dates = purpose.own.filter(({ kind }) => kind === 'date');
  const [first, second] = dates.map((date) => purpose.own.indexOf(date));
  const joint = purpose.own
    .slice(first, second)
    .map(({ lower }) => lower)
    .join(' ');
  const compares = dates.length === 2 && /\b(?:vs|versus|against|compared?|than)\b/.test(joint);
  if (!compares || action || !inputs.some(({ kind }) => kind === 'date')) return [purpose];
  return dates.map((date) => ({
    ...purpose,
    own: purpose.own.filter((token) => token === date || !dates.includes(token)),
    instruction: `${purpose.instruction}\n\nThis step is for ${date.text} alone.`,
  }));
}

/** One step for each record that a clause names, when the skill takes them one at a time. */
function purposesOf(profile: Profile, purpose: Purpose): Purpose[] {
  const several = [...argumentsIn(profile, purpose.own)].find(
    ([slot, mentions]) =>
      !slot.list &&
      (slot.kind !== 'choice' || !profile.action) &&
      mentions.length > 1 &&
      mentions.every(({ certain }) => certain),
  );
  if (!several) return periodsOf(profile, purpose);
  const [slot, mentions] = several;
  const distinct = [...new Map(mentions.map((mention) => [mention.value, mention])).values()];
  // Which amount goes with which record is too much to guess when money moves.
  const own = profile.action ? purpose.own.filter(({ amount }) => amount === undefined) : purpose.own;
  return distinct.slice(0, MOST_RECORDS_A_CLAUSE).map((mention) => ({
    ...purpose,
    own: own.filter((token) => !distinct.some((other) => other !== mention && other.tokens.includes(token))),
    instruction: `${purpose.instruction}\n\nThis step is for ${String(mention.value)} alone.`,
    fixed: new Map([[slot, mention]]),
  }));
}

/** With no contract to go by, a step follows those whose work its words point to. */
function predecessorsOf(
  profile: Profile,
  { clause }: Purpose,
  earlier: Draft[],
  inputs: Draft['inputs'],
): Draft[] {
  const transforms =
    (clause.verb?.terms.some((term) => TRANSFORMS.has(term)) ||
      profile.verbs.some((verb) => TRANSFORMS.has(verb))) &&
    !clause.tokens.some(({ kind }) => kind === 'quote');
  const open = earlier.filter((draft) => !earlier.some((other) => other.after.includes(draft)));
  if (profile.plainText) {
    const referred = stepReferredTo(clause, earlier, profile);
    return referred || transforms || clause.follows || isWriter(profile)
      ? [...new Set([...(referred ? [referred] : []), ...open])]
      : [];
  }
  const listed = earlier.findLast((draft) => listsFor(draft.profile, profile));
  if (listed) return [listed];
  // What is still lacking is most likely in the work that the clause speaks of.
  const lacks = profile.inputs.some(({ name, required }) => required && !inputs[name]);
  const wired = Object.values(inputs).some(({ from }) => from === 'step' || from === 'text');
  const source = lacks && !wired && stepReferredTo(clause, earlier, profile);
  if (source) return [source];
  // A change is made only once all that was asked before it has gone well.
  return profile.action && clause.follows ? earlier.slice(-1) : [];
}

function addGoal(goal: Goal, background: Clause[], instruction: string, assembly: Assembly): void {
  const partners: Draft[] = [];
  const purpose: Purpose = {
    clause: goal.clause,
    instruction,
    partners,
    own: [goal.clause, ...goal.additions].flatMap(({ tokens }) => tokens),
    background: background.flatMap(({ tokens }) => tokens),
  };
  goal.profiles.forEach((profile, index) => {
    const answers = !goal.profiles
      .slice(index + 1)
      .some((later) => feeds(profile, later) && !isWriter(later));
    const earlier = assembly.drafts.filter((draft) => draft.answers);
    const checks = isChecker(profile) && earlier.some((draft) => isWriter(draft.profile));
    const added = purposesOf(profile, purpose).map((one) => {
      const inputs = wireInputs(profile, one, assembly);
      const after = predecessorsOf(profile, one, earlier, inputs);
      return addDraft(assembly.drafts, {
        profile,
        inputs,
        // Left out, an optional day would quietly become the skill's default.
        asks: profile.inputs.flatMap((slot) =>
          !inputs[slot.name] && isDayInDoubt(profile, slot, one.own) ? slot.name : [],
        ),
        after,
        checks,
        answers,
        instruction: one.instruction,
        match: goal.coverage,
      });
    });
    partners.push(...added);
  });
}

/** Adds a step that was not asked for, if it can be given all that it needs and the budget has room. */
function addFinish(profile: Profile, purpose: Purpose, assembly: Assembly, limit: Limit): Draft | undefined {
  const inputs = wireInputs(profile, purpose, { ...assembly, helpers: [] });
  const cost = [profile, ...assembly.drafts.map((draft) => draft.profile)].reduce(
    (sum, { capability }) => sum + quoteOf(capability.priceMicros),
    0,
  );
  const complete = profile.inputs.every(({ name, required }) => !required || inputs[name]);
  if (!complete || cost > limit.costMicros || assembly.drafts.length >= limit.steps) return undefined;
  const checks = isChecker(profile);
  // A writer follows every step, so that it still has something to say when one of them fails.
  const after = checks ? assembly.drafts.slice(-1) : [...assembly.drafts];
  return addDraft(assembly.drafts, {
    profile,
    inputs,
    after,
    checks,
    answers: !checks,
    instruction: purpose.instruction,
  });
}

function finish(purpose: Purpose, assembly: Assembly, limit: Limit): void {
  const { drafts, helpers } = assembly;
  const has = (is: (profile: Profile) => boolean): boolean => drafts.some(({ profile }) => is(profile));
  // The agent's own word on a change must reach the requester unaltered, and so must a verdict or a translation.
  const final = ({ action, verbs }: Profile): boolean =>
    action !== null || verbs.some((verb) => TRANSFORMS.has(verb));
  const answers = drafts.filter((draft) => draft.answers);
  if (!has(isWriter) && !answers.some(({ profile }) => final(profile) || isChecker(profile))) {
    const wanted = helpers.filter(
      (writer) => isWriter(writer) && (drafts.length > 1 || has((profile) => feeds(profile, writer))),
    );
    wanted.some((writer) => addFinish(writer, purpose, assembly, limit));
  }
  const last = drafts.at(-1);
  if (last && isWriter(last.profile) && !has(isChecker))
    helpers.filter(isChecker).some((checker) => addFinish(checker, purpose, assembly, limit));
}

export interface Limit {
  costMicros: Micros;
  steps: number;
}

function stepOf({ id, profile, instruction, inputs, asks, after, checks, match }: Draft): PlanStep {
  const wired = Object.values(inputs).flatMap((wire) =>
    wire.from === 'step' ? [wire.step] : wire.from === 'text' ? wire.steps : [],
  );
  const { key: capability, family } = profile.capability;
  return {
    id,
    capability,
    family,
    instruction,
    inputs,
    asks: asks?.length ? asks : undefined,
    checks,
    match,
    after: [...new Set([...after.map((draft) => draft.id), ...wired])],
  };
}

/** Turns goals into steps: each after those that supply it, and then a written and checked answer. */
export function assemble(
  text: string,
  { goals, background, uncovered }: Goals,
  assembly: Assembly,
  limit: Limit,
): PlanStep[] {
  for (const goal of goals) {
    const clauses = [...background, goal.clause, ...goal.additions].sort(
      (a, b) => (a.tokens[0]?.start ?? 0) - (b.tokens[0]?.start ?? 0),
    );
    const alone = goals.length === 1 && uncovered.length === 0;
    addGoal(goal, background, alone ? text : clauses.map((clause) => clause.text).join('\n'), assembly);
  }
  const [first] = goals;
  if (first)
    finish(
      {
        clause: { ...first.clause, tokens: [], refersBack: false },
        instruction: text,
        own: [],
        background: [],
        partners: [],
      },
      assembly,
      limit,
    );
  return assembly.drafts.map(stepOf);
}
