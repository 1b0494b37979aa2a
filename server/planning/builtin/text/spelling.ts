import { termsOf } from '../../../search/terms';
import { CHANGE_WORDS, isKnown } from './english';
import { roleOf } from './roles';
import { atFaceValue, type Token } from './tokens';

const SHORTEST = 5;
/** A wrong letter turns a shorter word into another real one too often: "picket", "police". */
const SHORTEST_WITH_A_WRONG_LETTER = 8;

/** Everyday words that are one slip away from a word that cards tend to use. They mean what they say. */
const NO_SLIPS = termsOf(`
  access accent addict adapt adept adopt allot alter angel angle arise assess barking batter beach bellow blank block
  bloke board boast booth bother brand bread breach breath breathe bridge brief broad broker buddy built bulky
  cannon carer career carried casual causal cease chance charm chart chase cheat cheek chore claim clamp clean
  clock close cloth coast complain compliant compliment complement computed confirm conform contact contest context
  contract contrast convent costume county course court crate cream crest crush curse custom dairy deice defeat
  desert dessert devise diary draught drank dread drink drift driver elect emails estate exits expanse expert
  factory feather fiend field filed flight float flour forge founder fried friend fright grant grate guess guild
  heath heart horse hotel hostel house invoke later latter launch lease least leather liner loose lunch manger
  marital market medial metal mental model moral morale mouth older paint parka parking packing patent patient
  pause peace phony piece place plain plane plank plant pleas plate point polite polish pound preset prince
  produce pride prize prose quiet quite quota quote raise range rasp react realty refine refuse relay remove repay
  resent resign resort retail review revise revue rider rival round route rouge salad salsa scale scare score
  sever shift shipper shopping short shout sight signal since singer skill slate sleep slide slope small smart snack
  spare speak speck spice sport stack staff stake stale stand stare start starer statue statute steam stick
  stock stone storm strap stream string strip sweat sweet swing table taste tracing trail train tread treat trick
  tried truck trucking trust unite untie value valve waist waste watch water weight whale wheat where while
  wider window world worse worth wrist writhe`);

/** Whether one slip of the fingers turns a word into what was typed. People seldom miss the first letter. */
export function isSlipOf(typed: string, word: string): boolean {
  if (typed.length < SHORTEST || word.length < SHORTEST || typed === word || typed[0] !== word[0])
    return false;
  let at = 0;
  while (typed[at] === word[at]) at += 1;
  const rest = (inTyped: number, inWord: number): boolean =>
    typed.slice(at + inTyped) === word.slice(at + inWord);
  const swapped = typed[at] === word[at + 1] && typed[at + 1] === word[at] && rest(2, 2);
  const vowels = /^[aeiou]{2}$/.test(`${typed[at]}${word[at]}`) && typed.length > SHORTEST + 1;
  const wrong = (typed.length >= SHORTEST_WITH_A_WRONG_LETTER || vowels) && rest(1, 1);
  // A letter more or less at the end makes another word: "custom", "planet".
  const inside = at < Math.min(typed.length, word.length) || typed.at(-1) === typed.at(-2);
  return swapped || wrong || (inside && (rest(1, 0) || rest(0, 1)));
}

/** What the cards at hand spell out. */
export interface Lexicon {
  knows(term: string): boolean;
  /** The terms of their names. */
  titles: ReadonlySet<string>;
  words: string[];
  /** The words of their listed values, which alone a capitalised word may be a slip for. */
  names: string[];
}

function meant({ kind, lower, terms, proper }: Token, { knows, words, names }: Lexicon): string | undefined {
  const [term] = terms;
  if (kind !== 'word' || !term || !/^[a-z]+$/.test(lower)) return undefined;
  if (knows(term) || isKnown(term) || NO_SLIPS.includes(term)) return undefined;
  const near = (proper ? names : [...words, ...names, ...CHANGE_WORDS]).filter(
    (word) => isSlipOf(lower, word) || isSlipOf(lower, `${word}s`),
  );
  return new Set(near.map((word) => termsOf(word).join())).size === 1 ? near[0] : undefined;
}

/** Reads each mistyped word as the one that was meant. Its `text` stays as typed, and so does what agents are sent. */
export function respell(tokens: Token[], lexicon: Lexicon): Token[] {
  const read = tokens.map((token) => {
    const literal = atFaceValue(token);
    if (literal !== token && literal.terms.some((term) => lexicon.titles.has(term))) return literal;
    const word = meant(token, lexicon);
    return word ? { ...token, lower: word, terms: termsOf(word) } : token;
  });
  return read.map((token, index) => ({ ...token, role: roleOf(read, index) }));
}
