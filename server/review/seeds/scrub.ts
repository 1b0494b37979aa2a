import { labelOf } from '../../domain/fields';
import { isJsonObject } from '../../domain/json';
import { NAMES_A_RECORD } from '../related/resources';
import { pick, type Random } from './draw';
import { FAMILY_NAMES, GIVEN_NAMES } from './invented-names';
import { storySchema, type Story } from './story';

const NAME_FIELD = /\b(name|contact|recipient|payee|customer|holder|company|author|to|address|street|city)$/i;
const THING_FIELD = /\b(items?|products?|plans?|skill|agent|policy|article|file)\b/i;
const PRIVATE_FIELD =
  /\b(phone|mobile|zip|post ?code|postal code|birth|birthday|dob|ssn|card|passport|address)\b/i;

const EMAIL = /[\p{L}\d._%+-]{1,64}(?=@[\p{L}\d-]+\.)/gu;
/** Such as ORD-1042, #1042 or an IBAN. */
const CODE = /(?<![\w-])(?:[A-Za-z]{1,8}[-_]?|#)\d{3,}[\w-]*/g;
/** Phone, card and account numbers, but not dates or sums of money. */
const LONG_NUMBER = /(?<![\w$€£.,-])(?!\d{4}-\d\d-\d\d)\+?\d(?:[ ()-]{0,2}\d){6,24}(?![\w]|[.,]\d)/g;
const CAPITALISED = /\p{Lu}[\p{Ll}'’-]*\p{Ll}(?:\p{Lu}\p{Ll}+)?/gu;
const FULL_NAME = new RegExp(`${CAPITALISED.source}(?: ${CAPITALISED.source})+`, 'gu');
const ADDRESSED = new RegExp(
  `\\b(?:Mrs?|Ms|Dr|Dear|Hi|Hello|[Cc]ustomer|from|for|to)\\.? (${CAPITALISED.source})`,
  'gu',
);
const STREET =
  /\b(\d{1,5}) ((?:\p{Lu}\p{Ll}+ ){1,3})(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Court|Place)\b/gu;
const ORDINARY =
  `the a an please hi hello dear mr mrs ms dr street road avenue lane inc ltd llc gmbh january february
  march april may june july august september october november december monday tuesday wednesday thursday friday
  saturday sunday`.split(/\s+/);

type Leaf = { path: string; value: string | number };

function leavesOf(value: unknown, path = ''): Leaf[] {
  if (typeof value === 'string' || typeof value === 'number') return [{ path, value }];
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, path));
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([name, item]) => leavesOf(item, `${path} ${labelOf(name)}`));
}

/** Another value of the same form. The first of several digits stays, so that it looks like its kind. */
export function lookalike(value: string, random: Random): string {
  if (value.includes('@')) return value.replace(/^[^@]+/, () => mailbox(random));
  if (!/\d/.test(value)) {
    const invented = `${pick(GIVEN_NAMES, random)} ${pick(FAMILY_NAMES, random)}`;
    return value.includes(' ') ? invented : mailbox(random);
  }
  const [first, last] = [value.search(/\d/), value.search(/\d\D*$/)];
  return value.replace(/\d/g, (digit, at: number) => {
    // The last digit always moves, so the result is never the value itself.
    if (at === last) return String((Number(digit) + 1 + Math.floor(random() * 9)) % 10);
    return at === first ? digit : String(Math.floor(random() * 10));
  });
}

const mailbox = (random: Random): string =>
  `${pick(GIVEN_NAMES, random)}.${pick(FAMILY_NAMES, random)}`.toLowerCase();

export interface ScrubOptions {
  /** Names that are known to be people's, such as the first requester's. */
  names: string[];
  /** Replacements that are decided already. */
  fixed: [from: string, to: string][];
  /** Text whose words are not names, such as the skill's description. */
  vocabulary: string;
}

/** What to put in place of each personal value in a story, by that value in lower case. */
function replacementsFor(
  story: Story,
  { names, fixed, vocabulary }: ScrubOptions,
  random: Random,
): Map<string, string> {
  const results = story.basis.map(({ result }) => result);
  const fields = leavesOf([story.input.data, ...results.map(({ data }) => data)]);
  const sources = results.flatMap((result) => result.sources);
  const prose = [
    story.requestText,
    story.input.text,
    ...results.map(({ text }) => text),
    ...fields.map(({ value }) => value),
  ].join('\n');
  const things = fields.filter(({ path }) => THING_FIELD.test(path)).map(({ value }) => value);
  const ordinary = new Set([
    ...ORDINARY,
    ...(prose.replace(/(?<!\S)[^\s@]*@\S*/g, '').match(/(?<!\p{L})\p{Ll}+/gu) ?? []),
    ...([vocabulary, ...things, ...sources.map(({ title }) => title)]
      .join(' ')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []),
  ]);

  const replacements = new Map(fixed.map(([from, to]) => [from.toLowerCase(), to]));
  const replace = (from: string, to: () => string): void => {
    if (from && !replacements.has(from.toLowerCase())) replacements.set(from.toLowerCase(), to());
  };
  const rename = (words: string[]): void =>
    words.forEach((word, index) =>
      replace(word, () => {
        const others = (index === 0 ? GIVEN_NAMES : FAMILY_NAMES).filter((name) => !prose.includes(name));
        return pick([others[0] ?? 'Alex', ...others.slice(1)], random);
      }),
    );
  const wordsOf = (text: string): string[] =>
    (text.match(CAPITALISED) ?? []).map((word) => word.replace(/['’]s$/, ''));
  const unusual = (text: string): string[] =>
    wordsOf(text).filter((word) => !ordinary.has(word.toLowerCase()));

  for (const name of names) rename(unusual(name));
  for (const { path, value } of fields) {
    const text = String(value);
    if (NAME_FIELD.test(path) && !THING_FIELD.test(path) && !text.includes('@')) {
      rename(wordsOf(text).filter((word) => !ORDINARY.includes(word.toLowerCase())));
      // A script with no capitals gives no words to go by, so the whole value goes.
      if (/^[\p{Lo}\s]+$/u.test(text)) replace(text, () => lookalike(' ', random));
    }
    if (PRIVATE_FIELD.test(path)) {
      for (const [digits] of text.matchAll(/\d[\d -]*\d/g)) replace(digits, () => lookalike(digits, random));
    } else if (
      NAMES_A_RECORD.test(path) &&
      /^[^\s@]{3,}$/.test(text) &&
      !sources.some(({ id }) => id === text && !story.requestText.includes(id))
    ) {
      replace(text, () => lookalike(text, random));
    }
  }
  for (const [local] of prose.matchAll(EMAIL)) replace(`${local}@`, () => `${mailbox(random)}@`);
  for (const [code] of [...prose.matchAll(CODE), ...prose.matchAll(LONG_NUMBER)]) {
    if (!sources.some(({ id }) => id === code))
      replace(code.replace('#', ''), () => lookalike(code.replace('#', ''), random));
  }
  for (const [, house = '', street = ''] of prose.matchAll(STREET)) {
    replace(`${house} ${street.trim()}`, () => `${lookalike(house, random)} ${pick(FAMILY_NAMES, random)}`);
  }
  for (const [run] of prose.matchAll(FULL_NAME)) if (unusual(run).length > 1) rename(unusual(run));
  for (const [, word = ''] of prose.matchAll(ADDRESSED)) rename(unusual(word));
  // People write "order 1042" for ORD-1042.
  for (const [from, to] of [...replacements]) {
    const digits = /^\D+(\d{3,})$/.exec(from)?.[1];
    if (digits) replace(digits, () => to.replace(/^\D+/, ''));
  }
  return replacements;
}

/** Replaces the people and records in a story, the same way wherever each appears. */
export function scrub(story: Story, options: ScrubOptions, random: Random): Story {
  const replacements = replacementsFor(story, options, random);
  if (replacements.size === 0) return story;
  const alternatives = [...replacements.keys()]
    .sort((a, b) => b.length - a.length)
    .map(
      (from) =>
        from.replace(/[$()*+.?[\\\]^{|}/]/g, '\\$&') + (from.endsWith('@') ? '' : '(?![\\p{Ll}\\d]|[.,]\\d)'),
    );
  const pattern = new RegExp(`(?<![\\p{Ll}\\d$€£]|\\d[.,])(?:${alternatives.join('|')})`, 'giu');
  const swap = (text: string): string =>
    text.replace(pattern, (found) => replacements.get(found.toLowerCase()) ?? found);

  function rewrite(value: unknown, name = ''): unknown {
    if (typeof value === 'string') return swap(value);
    if (typeof value === 'number') {
      const label = labelOf(name);
      return NAMES_A_RECORD.test(label) || PRIVATE_FIELD.test(label) ? Number(swap(String(value))) : value;
    }
    if (Array.isArray(value)) return value.map((item) => rewrite(item, name));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rewrite(item, key)]));
  }
  return storySchema.parse({
    requestText: swap(story.requestText),
    input: rewrite(story.input),
    basis: story.basis.map(({ result, ...step }) => ({
      ...step,
      result: {
        ...result,
        text: swap(result.text),
        data: rewrite(result.data),
        sources: result.sources.map(({ id, title, date }) => ({
          id: swap(id),
          title: title && swap(title),
          date,
        })),
      },
    })),
  });
}
