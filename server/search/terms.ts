import { stemmer } from 'stemmer';

/** Grammar, and the courtesies that requests are wrapped in. None of it says what is wanted. */
const STOP_WORDS = new Set(
  `a about after again all also am an and any anyone anything are as at be because been before being both but by
  can cannot could d did didn do does doesn doing don each either else for from had has have having he hello her
  here hers hey hi him his how i if in into is isn it its just kindly ll m may me might more most much must my
  myself no nor not of on once one only or other our ours over own please quite re really s shall she should so
  some someone something such t than thank thanks that the their them then there these they this those through
  to too until upon us ve very via was wasn we were what when where whether which while who whom whose why will
  with within won would you your yours`.split(/\s+/),
);

/** Scripts that are written without spaces. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]+/gu;

/** `shipmentStatus`, `shipment_status` and `PDFExporter` as separate words. */
export function spaced(text: string): string {
  return text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1 $2')
    .replace(/_+/g, ' ');
}

function pairsOf(run: string): string {
  const letters = [...run];
  const pairs = letters.slice(1).map((letter, index) => `${letters[index]}${letter}`);
  return ` ${(pairs.length > 0 ? pairs : letters).join(' ')} `;
}

/** The stems of a text's meaningful words, in order. Bare numbers are values, not topics, and are dropped. */
export function termsOf(text: string): string[] {
  const folded = spaced(text)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(UNSPACED, pairsOf);
  return (folded.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])
    .filter((word) => !STOP_WORDS.has(word) && /\p{L}/u.test(word))
    .map((word) => stemmer(word));
}

/** The share of their words that two texts have in common. */
export function overlapOf(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared || 1);
}
