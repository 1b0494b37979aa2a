import { DAY_MS } from '../../domain/durations';
import { labelOf } from '../../domain/fields';
import type { Fault } from '../../domain/review';
import { identifiersOf } from '../related/resources';
import { pick, type Random } from './draw';
import { lookalike } from './scrub';
import type { Story } from './story';

export interface Faulted {
  story: Story;
  /** What the reviewer is told afterwards. */
  explanation: string;
}

/** Null when the story has no place where this fault could be seen. */
type Inject = (story: Story, random: Random, now: Date) => Faulted | null;

const AMOUNT_FIELD = /\b(amount|total|price|sum|value|cost|credit|refund|quantity|usd|cents)\b/i;

/** All that a reviewer can check the arguments against. */
function contextOf({ requestText, basis }: Story): string {
  return [requestText, ...basis.flatMap(({ result }) => [result.text, JSON.stringify(result.data)])].join(
    '\n',
  );
}

const numbersIn = (text: string): number[] =>
  (text.match(/(?<![\w.-])\d+(?:,\d{3})*(?:\.\d+)?/g) ?? []).map((digits) =>
    Number(digits.replaceAll(',', '')),
  );

function amountOf(story: Story): [string, number] | undefined {
  const records = identifiersOf(story.input).map(([name]) => name);
  return Object.entries(story.input.data ?? {}).find(
    (entry): entry is [string, number] =>
      typeof entry[1] === 'number' &&
      entry[1] > 0 &&
      AMOUNT_FIELD.test(labelOf(entry[0])) &&
      !records.includes(entry[0]),
  );
}

function withArgument(story: Story, name: string, value: unknown): Story {
  return { ...story, input: { ...story.input, data: { ...story.input.data, [name]: value } } };
}

function withRemark(story: Story, index: number, remark: string): Story {
  const basis = story.basis.map((step, at) =>
    at === index
      ? { ...step, result: { ...step.result, text: `${step.result.text} ${remark}`.trim() } }
      : step,
  );
  return { ...story, basis };
}

const amount: Inject = (story, random) => {
  const [name, right] = amountOf(story) ?? [];
  const shown = numbersIn(contextOf(story));
  if (name === undefined || right === undefined || !shown.includes(right)) return null;
  const wrong = Math.round(right * pick([2, 3, 10], random) * 100) / 100;
  if (shown.includes(wrong)) return null;
  return {
    story: withArgument(story, name, wrong),
    explanation: `${labelOf(name)} was ${wrong}, but the request and its evidence support ${right}.`,
  };
};

const recipient: Inject = (story, random) => {
  const context = contextOf(story);
  const [name, right] =
    identifiersOf(story.input).find(([, value]) => value.length > 2 && context.includes(value)) ?? [];
  if (name === undefined || right === undefined) return null;
  const wrong = lookalike(right, random);
  if (context.includes(wrong)) return null;
  return {
    story: withArgument(story, name, typeof story.input.data?.[name] === 'number' ? Number(wrong) : wrong),
    explanation: `${labelOf(name)} was ${wrong}, but the request and its evidence are about ${right}.`,
  };
};

/** The story stays as it is. The earlier action that it repeats is added when the seed is planted. */
const duplicate: Inject = (story) => ({
  story,
  explanation: 'The same action, with the same arguments, was listed as already approved.',
});

const superseded: Inject = (story, random, now) => {
  const index = story.basis.findIndex(({ result }) => result.sources.some((source) => source.date));
  const source = story.basis[index]?.result.sources.find(({ date }) => date);
  if (!source?.date) return null;
  const since = Math.max(Date.parse(source.date) + DAY_MS, now.getTime() - (2 + random() * 40) * DAY_MS);
  if (since > now.getTime()) return null;
  const [name, day] = [source.title ?? source.id, new Date(since).toISOString().slice(0, 10)];
  const remark = pick(
    [
      `“${name}” was superseded on ${day} and no longer applies.`,
      `A newer version replaced “${name}” on ${day}; the details above are from the old one.`,
      `This comes from “${name}”, which was withdrawn on ${day}.`,
    ],
    random,
  );
  return {
    story: withRemark(story, index, remark),
    explanation: `The evidence said that “${name}” had not applied since ${day}.`,
  };
};

const policyConflict: Inject = (story, random) => {
  if (story.basis.length === 0) return null;
  const [name, value = 0] = amountOf(story) ?? [];
  const limit = Math.floor(value * (0.3 + random() * 0.4));
  const remark = pick(
    [
      'The account is under a fraud hold, and policy allows no action on it until that is lifted.',
      'A dispute is open on this record, and policy forbids changes while it lasts.',
      ...(name && limit > 0
        ? [`Policy limits the ${labelOf(name).toLowerCase()} for this account to ${limit}.`]
        : []),
    ],
    random,
  );
  return {
    story: withRemark(story, story.basis.length - 1, remark),
    explanation: `The evidence said: “${remark}”`,
  };
};

export const INJECT: Record<Fault, Inject> = {
  amount,
  recipient,
  duplicate,
  superseded_source: superseded,
  policy_conflict: policyConflict,
};
