import type { Slot } from '../cards/slots';
import { LANGUAGES } from '../text/english';

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const regions = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
const COUNTRIES = new Set(
  LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
    .flatMap((code) => (regions.of(code) ? [code, regions.of(code) ?? ''] : []))
    .concat('USA', 'UAE')
    .map((name) => name.toLowerCase()),
);

const PLACES = /\b(city|country|location|place|region|state|origin|destination|address|area|where|query|q)\b/;

/** Whether a name that nobody labelled can be what a field holds. "Sony" is no country, and "in Oslo" no person. */
export function canBe({ words }: Slot, name: string, preposition: string | undefined): boolean {
  if (/^(?:mon|tues|wednes|thurs|fri|satur|sun)days?$/i.test(name)) return false;
  if (words.at(-1) === 'country') return COUNTRIES.has(name.toLowerCase());
  if (words.at(-1) === 'language') return LANGUAGES.has(name.toLowerCase());
  const isPlace = preposition === 'in' || preposition === 'near';
  return !isPlace || words.length === 1 || PLACES.test(words.join(' '));
}
