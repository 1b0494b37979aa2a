import { DateTime } from 'luxon';
import { termsOf } from '../../../search/terms';
import { periodAt, type Period } from './dates';
import { EXPRESSIONS, IRREGULAR, isFiller } from './english';
import { roleOf } from './roles';

export interface Token {
  kind: 'word' | 'quote' | 'email' | 'url' | 'date' | 'money' | 'number' | 'code' | 'mark';
  /** As written; for a quotation, what is inside the marks. */
  text: string;
  lower: string;
  start: number;
  end: number;
  /** The stems of a word that means something. Grammar and padding have none. */
  terms: string[];
  /** Capitalised in the middle of a sentence. */
  proper: boolean;
  role: 'noun' | 'verb' | 'quality';
  /** Missing for money that could be read in two ways. */
  amount?: number;
  period?: Period;
  /** Its period begins after today. */
  ahead?: boolean;
}

const NUMBER = '\\d+(?:,\\d{3})*(?:\\.\\d+)?';
/** Any digits and separators, so that "40,50" is not read as 40. */
const FIGURE = '\\d+(?:[.,]\\d+){0,6}';
/** "-$5" may be a dash or a credit, and "$1.200" one dollar or twelve hundred. */
const PLAIN_AMOUNT = new RegExp(`^(?![-−]|\\D*[1-9]\\d{0,2}\\.\\d{3}(?!\\d))\\D*(?:${NUMBER})?\\D*$`);
const CURRENCY = '(?:dollars?|bucks|usd|euros?|eur|gbp)';
const UNITS =
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SPELT = `(?:${[...UNITS, ...TENS, 'hundred', 'thousand'].join('|')})`;

const sticky = (source: string): RegExp => new RegExp(source, 'iuy');

/** Tried in order at each position. Every repeat that could run far is bounded, so reading takes linear time. */
const SHAPES: [Token['kind'], RegExp][] = [
  [
    'quote',
    sticky(
      `"([^"]{1,4000})"|“([^“”]{1,4000})”|(?<![\\p{L}\\p{N}])['‘]((?:[^'‘’]|['’](?=\\p{L})){1,1000})['’](?!\\p{L})`,
    ),
  ],
  ['url', sticky('(?:https?://|www\\.)\\S{0,2000}[^\\s.,;:!?)]')],
  ['email', sticky('[\\w.+-]{1,64}@[\\w-]{1,63}(?:\\.[\\w-]{1,63}){1,8}')],
  [
    'money',
    sticky(
      `(?:(?<!\\S)[-−])?(?:\\p{Sc}|usd) ?${FIGURE}(?:k\\b)?(?: ${CURRENCY}\\b)?|${NUMBER}k(?=[ .,]|$)(?<=(?:for|of) \\S+)|${FIGURE}k? ?(?:\\p{Sc}|${CURRENCY}\\b)|(?:${SPELT}[ -](?:and )?){1,8}${CURRENCY}\\b`,
    ),
  ],
  ['number', sticky(`#?${NUMBER}(?:%|(?![\\p{L}\\p{N}]|[-:/_.]\\w))`)],
  ['code', sticky('\\+?(?=[\\w:/.-]{0,80}\\d)[a-z\\d]+(?:[-_:/.][a-z\\d]+)*(?<=\\d[\\w:/.-]{0,80})')],
  ['word', sticky('[\\p{L}\\p{M}\\p{N}_]+')],
  ['mark', sticky('[.,;:!?\\n&—–]|(?<= )-(?= )')],
];
const PHRASES = EXPRESSIONS.map(([source, word]) => ({ pattern: sticky(`(?:${source})\\b`), word }));

function amountOf(text: string): number {
  const digits = /\d[\d,]*(?:\.\d+)?/.exec(text)?.[0];
  if (digits) return Number(digits.replaceAll(',', '')) * (/\dk/i.test(text) ? 1000 : 1);
  let [thousands, rest] = [0, 0];
  for (const word of text.toLowerCase().split(/[ -]/)) {
    if (word === 'thousand') [thousands, rest] = [(rest || 1) * 1000, 0];
    else if (word === 'hundred') rest = (rest || 1) * 100;
    else rest += TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : UNITS.indexOf(word) + 1;
  }
  return thousands + rest;
}

/** The value of a number that is spelt as one word, such as "three". */
export function speltNumber(word: string): number | undefined {
  return UNITS.includes(word) || TENS.includes(word) ? amountOf(word) : undefined;
}

/** Grammar to a search engine, but here "where" and "when" tell one question about a thing from another. */
const TELLING = new Set(['where', 'when', 'who', 'why']);
export const isTelling = (term: string): boolean => TELLING.has(term);

// Some codes are also words, and would be misread in a request that is all capitals.
export const CURRENCIES = new Set(
  Intl.supportedValuesOf('currency').filter(
    (code) => !/^(?:ALL|TOP|TRY|CUP|PEN|MAD|BOB|SOS|PHP)$/.test(code),
  ),
);

function meaningOf(word: string): string[] {
  const lower = word.toLowerCase();
  if (TELLING.has(lower)) return [lower];
  if (CURRENCIES.has(word) || /^(?:euro|dollar|rupee|yen|peso|franc)s?$/.test(lower))
    return termsOf('currency');
  return isFiller(lower) ? [] : termsOf(Object.hasOwn(IRREGULAR, lower) ? (IRREGULAR[lower] ?? word) : word);
}

/** Padding in most requests is the very subject of some skill: "news", "nearby". */
export function atFaceValue(token: Token): Token {
  return token.kind === 'word' && isFiller(token.lower) ? { ...token, terms: termsOf(token.text) } : token;
}

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

function tokenAt(text: string, start: number, now: DateTime): Token | null {
  const make = (kind: Token['kind'], length: number, more: Partial<Token> = {}): Token => {
    const written = more.text ?? text.slice(start, start + length);
    return {
      kind,
      text: written,
      lower: written.toLowerCase(),
      start,
      end: start + length,
      terms: [],
      proper: false,
      role: 'noun',
      ...more,
    };
  };
  const dated = periodAt(text, start, now);
  if (dated) return make('date', dated.length, { period: dated.period, ahead: dated.period.first > now });
  for (const { pattern, word } of PHRASES) {
    const match = matchAt(pattern, text, start);
    if (match) return make('word', match[0].length, { terms: meaningOf(word) });
  }

  for (const [kind, pattern] of SHAPES) {
    const match = matchAt(pattern, text, start);
    if (!match) continue;
    const [written, ...inside] = match;
    if (kind === 'quote') return make(kind, written.length, { text: inside.find(Boolean) });
    if (kind === 'money' && !PLAIN_AMOUNT.test(written)) return make(kind, written.length);
    if (kind === 'money' || kind === 'number')
      return make(kind, written.length, { amount: amountOf(written) });
    return make(kind, written.length, {
      terms: kind === 'word' || kind === 'code' ? meaningOf(written) : [],
    });
  }
  return null;
}

export const endsSentence = (token: Token): boolean => token.kind === 'mark' && '.!?\n'.includes(token.text);

export function tokenize(text: string, now: DateTime = DateTime.utc()): Token[] {
  const tokens: Token[] = [];
  const shouted = text === text.toUpperCase();
  for (let position = 0; position < text.length;) {
    const token = text[position] === ' ' ? null : tokenAt(text, position, now);
    position = token?.end ?? position + 1;
    if (!token) continue;
    const before = tokens.at(-1);
    const inside = before !== undefined && !endsSentence(before);
    token.proper =
      token.kind === 'word' && inside && !shouted && token.text !== 'I' && /^\p{Lu}/u.test(token.text);
    tokens.push(token);
  }
  for (const [index, token] of tokens.entries()) token.role = roleOf(tokens, index);
  return tokens;
}

/** The terms of a card's text, read the same way as a request's. */
export function termsIn(text: string): string[] {
  return tokenize(text).flatMap((token) => token.terms);
}
