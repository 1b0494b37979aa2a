import { stemmer } from 'stemmer';
import {
  AUXILIARIES,
  CHANGES,
  DETERMINERS,
  PREPOSITIONS,
  PRONOUNS,
  QUESTION_WORDS,
  TRANSFORMS,
  isGeneral,
  isVerb,
  wordSet,
} from './english';
import { endsSentence, type Token } from './tokens';

/** One part of a request. */
export interface Clause {
  text: string;
  tokens: Token[];
  /** A statement gives background; the others ask for something. */
  mood: 'command' | 'wish' | 'question' | 'statement';
  /** Of a command: its verb, after any courtesies. */
  verb?: Token;
  /** It is introduced by "then" or the like. */
  follows: boolean;
  /** It speaks of "it", "their" or "the result". */
  refersBack: boolean;
  /** It only says what not to do. */
  forbids: boolean;
}

/** Whether a term can be the verb of a command. Cards add their own verbs to those of plain English. */
export type KnowsVerb = (term: string) => boolean;

const SEQUENCE = wordSet('then afterwards afterward next finally lastly subsequently');
const JOINERS = wordSet(
  'and also plus but so additionally furthermore moreover first firstly second secondly third now',
);
const COURTESIES = wordSet(
  'please pls plz kindly just quickly hi hey hello ok okay yo oh um ugh thanks maybe actually urgent urgently asap sorry',
);
const TOPICAL = wordSet('for on regarding');
/** What comes before the verb of a polite command. It is matched against words joined by spaces. */
const POLITE =
  /^(?:(?:can|could|would|will) (?:you|u|we|someone|somebody)(?: be able to| mind)?|(?:i|we)(?: d| would)? (?:also )?(?:need|want|like|have(?= to)|ll need|should|must|gotta)(?: you| someone)?(?: to)?|(?:need|want) to|let s|lets|let (?:me|us) know|help me(?: to)?|go ahead and|(?:i|we) (?:would|d) appreciate it if you could|after that|proceed to)(?= |$)/;
const WISH =
  /\b(?:need|needs|want|wants|wanting|(?:would|d) like|looking for|asking for|asked for|requests|requested|requesting|wondering|curious|interested|any idea|should be|get me)\b/;

const isWord = (token: Token | undefined, words: ReadonlySet<string>): boolean =>
  token?.kind === 'word' && words.has(token.lower);
const joined = (tokens: Token[]): string => tokens.map(({ lower }) => lower).join(' ');

/** "For ORD-7, …" says what the rest is about. */
const namesTopic = (tokens: Token[], at: number): boolean =>
  isWord(tokens[at], TOPICAL) && tokens[at + 1]?.kind === 'code' && tokens.length > at + 3;

/** Where a clause begins in earnest, and whether a polite frame came before. */
function openingOf(tokens: Token[]): { at: number; polite: boolean } {
  let [at, polite] = [0, false];
  while (at < tokens.length) {
    const frame = POLITE.exec(joined(tokens.slice(at, at + 7)))?.[0];
    const skipped =
      [SEQUENCE, JOINERS, COURTESIES].some((words) => isWord(tokens[at], words)) ||
      tokens[at]?.kind === 'mark' ||
      namesTopic(tokens, at) ||
      namesTopic(tokens, at - 1) ||
      /..(?:ous|ful|al|nt|te)ly$/.test(tokens[at]?.lower ?? '');
    if (!frame && !skipped) break;
    polite ||= Boolean(frame) || tokens[at]?.lower === 'please';
    at += frame ? frame.split(' ').length : 1;
  }
  return { at, polite };
}

/** A known verb, or any word with an object after it, unless what follows shows it to be a noun. */
function isCommand([first, second, third]: Token[], knowsVerb: KnowsVerb): boolean {
  if (
    first?.kind !== 'word' ||
    [QUESTION_WORDS, AUXILIARIES, DETERMINERS, PRONOUNS, PREPOSITIONS].some((words) => isWord(first, words))
  )
    return false;
  if (
    /[^s]s$|[^e]ed$|[aeiou].*ing$/.test(first.lower) ||
    isWord(second, COPULAS) ||
    first.lower === 'due' ||
    second?.terms[0] === 'fault'
  )
    return false;
  const term = first.terms[0] ?? stemmer(first.lower);
  if (isVerb(term) || knowsVerb(term)) return !(second?.kind === 'code' && isWord(third, COPULAS));
  return first.terms.length > 0 && first.lower !== 'half' && !first.proper && isWord(second, OBJECTS);
}
const COPULAS = wordSet(
  'is are was were has have had isn hasn keeps seems sounds looks s never still arrived came',
);
const OBJECTS = wordSet('a an the me my our their it them these those');

/** Whether a new clause starts here, after a comma or an "and". */
function opensClause(rest: Token[], knowsVerb: KnowsVerb): boolean {
  const { at, polite } = openingOf(rest);
  const [first, second] = rest.slice(at);
  // "…that has a pool and is rated well"
  if (at === 0 && ['is', 'are'].includes(first?.lower ?? '') && /[^e]ed$/.test(second?.lower ?? ''))
    return false;
  if (polite || rest.slice(0, at).some((token) => isWord(token, SEQUENCE))) return true;
  if (
    [QUESTION_WORDS, AUXILIARIES, PRONOUNS].some((words) => isWord(first, words)) ||
    /^how /.test(first?.lower ?? '')
  )
    return true;
  if (first && ['their', 'its', 'my', 'our'].includes(first.lower)) return true;
  if (first?.lower === 'if' && ['not', 'so'].includes(second?.lower ?? '')) return true;
  // "…that leave on 1 May and return on 5 May"
  if (isWord(second, PREPOSITIONS) && rest[at + 2]?.kind === 'date' && first?.terms[0] === 'return')
    return false;
  return (
    second !== undefined &&
    second.kind !== 'mark' &&
    !first?.proper &&
    second.lower !== 'of' &&
    isCommand(rest.slice(at), knowsVerb)
  );
}

/** "…, customer is chasing" and "…and the fan is loud" have a subject and a verb of their own. */
function opensRemark(joint: Token, [first, second, third]: Token[]): boolean {
  if (isWord(first, DETERMINERS)) return isWord(third, COPULAS) && third?.lower !== 's';
  return joint.kind === 'mark' && first?.kind === 'word' && !first.proper && isWord(second, COPULAS);
}

const LOOKAHEAD = 14;

function split(tokens: Token[], knowsVerb: KnowsVerb): Token[][] {
  const parts: Token[][] = [];
  let part: Token[] = [];
  tokens.forEach((token, index) => {
    const begun = part.length > 0 && openingOf(part.slice(0, LOOKAHEAD)).at < part.length;
    const soft =
      (token.kind === 'mark' && !endsSentence(token)) || ['and', 'but', 'so', 'plus'].includes(token.lower);
    const rest = tokens.slice(index + 1, index + LOOKAHEAD);
    // "Of our customers, which…" is one question.
    const narrows =
      ['of', 'among', 'amongst'].includes(part[0]?.lower ?? '') &&
      !part.some((one) => isWord(one, QUESTION_WORDS));
    const opens = soft && !narrows && (opensClause(rest, knowsVerb) || opensRemark(token, rest));
    const hard =
      token.lower === ';' ||
      (token.lower === ':' && tokens[index + 1]?.kind !== 'quote') ||
      token.lower === 'then' ||
      token.lower === 'because';
    if (begun && (opens || hard) && joined(part.slice(-2)) !== 'go ahead') part = (parts.push(part), []);
    part.push(token);
    const closes =
      endsSentence(token) ||
      (token.kind === 'quote' && /[.!?]$/.test(token.text) && tokens[index + 1]?.proper);
    if (closes && !(tokens[index + 1]?.kind === 'quote' && index + 3 >= tokens.length))
      part = (parts.push(part), []);
  });
  return [...parts, part].filter((some) => some.some((token) => token.kind !== 'mark'));
}

/** In "Translate this: good morning", what follows the colon is material to work on, not more requests. */
function quoteMaterial(text: string, tokens: Token[]): Token[] {
  const colon = tokens.findIndex((token) => token.kind === 'mark' && token.text === ':');
  const from = tokens.findIndex((token, index) => index > colon && token.text !== '\n');
  const first = tokens[from];
  if (colon < 0 || !first || first.kind === 'quote') return tokens;
  const lead = tokens.slice(tokens.slice(0, colon).findLastIndex(endsSentence) + 1, colon);
  const transforms = lead.some(({ terms }) => terms.some((term) => TRANSFORMS.has(term)));
  const points = lead.some(({ lower }) => ['this', 'these', 'following'].includes(lower));
  if (
    (!transforms && !points) ||
    /\b(?:do|help|with) (?:this|these|the following)$|steps$/.test(joined(lead))
  )
    return tokens;

  // A text to work on may run for sentences, until the requester goes on with "Then…". A list of values does not.
  const isText = transforms || !joined(lead).includes('following');
  const stop = tokens.findIndex(
    (token, index) => index > from && endsSentence(token) && (!isText || isWord(tokens[index + 1], SEQUENCE)),
  );
  const end = tokens[stop]?.start ?? text.length;
  const quoted = text.slice(first.start, end).trim();
  const quote: Token = {
    kind: 'quote',
    text: quoted,
    lower: quoted.toLowerCase(),
    start: first.start,
    end,
    terms: [],
    proper: false,
    role: 'noun',
  };
  return [...tokens.slice(0, colon), quote, ...(stop < 0 ? [] : tokens.slice(stop))];
}

const EARLIER_WORK = wordSet(
  'result results resulting output findings above previous obtained returned retrieved both',
);
const POINTERS = wordSet('it its them their they this that these those');

/** A pronoun points outside its clause only until the clause has a subject of its own, or right after a preposition. */
function pointsBack(tokens: Token[], index: number): boolean {
  const [before, token] = [tokens[index - 1], tokens[index]];
  if (isWord(token, EARLIER_WORK))
    return token?.lower !== 'previous' || tokens[index + 1]?.terms[0] !== 'year';
  if (!isWord(token, POINTERS)) return false;
  const subjects = tokens
    .slice(1, index)
    .filter(({ terms, role }) => role !== 'verb' && terms.some((term) => !isGeneral(term)));
  return subjects.length === 0 || isWord(before, PREPOSITIONS) || isWord(before, AUXILIARIES);
}

const FORBIDDING =
  /^(?:(?:i |we )?(?:don t|dont|do not)(?: (?:want|need)(?: you)? to)?|never|no need to|no need for an?|no)(?= )/;

function isProhibition(body: Token[]): boolean {
  const frame = FORBIDDING.exec(joined(body))?.[0];
  if (!frame) return false;
  const rest = body.slice(frame.split(' ').length);
  // "No email since Monday" is a complaint, unlike "no refund needed".
  if (frame === 'no' && !/\b(?:needed|necessary|required|yet|please)\b/.test(joined(rest))) return false;
  return CHANGES.has(rest[0]?.terms[0] ?? '') && !rest.some(({ lower }) => lower === 'just');
}

/** "…and have quite forgotten" has lost its subject, and is no question. */
const SUBJECTLESS =
  /^(?:am (?!i\b)|(?:does|did|is|has|was)n t (?!(?:i|we|you|he|she|it|they|there|the|this|that|an?|my|our|their)\b)|(?:ha(?:ve|d|ven t)|was|did(?:n t)?|do) (?:\w+ly |just |quite |clean )*(?:\w+[^e ]ed|been|no|not|got|gone|lost|forgotten|to)\b)/;

function clauseOf(text: string, all: Token[], before: Clause | undefined, knowsVerb: KnowsVerb): Clause {
  const { at, polite } = openingOf(all);
  const body = all.slice(at);
  const [first] = body;
  const narrates = before?.mood === 'statement' && !first?.proper && all[0]?.lower !== first?.lower;
  const asks =
    ([QUESTION_WORDS, AUXILIARIES].some((words) => isWord(first, words)) ||
      /^how /.test(first?.lower ?? '')) &&
    !(narrates && SUBJECTLESS.test(joined(body)) && !isProhibition(body));
  const marked = all.some(({ kind, text }) => kind === 'mark' && text === '?');
  // In "I will collect it and return it on Monday", the second verb is the speaker's too.
  const promises =
    narrates && !polite && all[0]?.lower === 'and' && /\b(?:i|we) (?:will|ll)\b/.test(joined(before.tokens));
  const commands =
    !asks && !promises && isCommand(body, knowsVerb) && (polite || !marked || isWord(body[1], OBJECTS));
  // "…and their addresses" goes on with the question before it.
  const continues =
    before && ['their', 'its'].includes(first?.lower ?? '') && !body.some((token) => isWord(token, COPULAS));
  const wishes = polite || WISH.test(joined(all));
  const forbids = !marked && isProhibition(body);
  const mood = commands
    ? 'command'
    : asks
      ? 'question'
      : wishes
        ? 'wish'
        : marked || continues
          ? 'question'
          : 'statement';
  const lead = all.findIndex(
    (token) => token.kind !== 'mark' && !isWord(token, JOINERS) && !isWord(token, SEQUENCE),
  );
  return {
    text: text.slice((all[lead] ?? all[0])?.start, all.at(-1)?.end).replace(/[\s,;]$/, ''),
    tokens: all,
    mood: forbids ? 'statement' : mood,
    verb: commands && !forbids ? first : undefined,
    forbids,
    follows:
      (before?.mood === 'statement' && /^(?:after|once)\b/i.test(before.text)) ||
      all.slice(0, at).some((token) => isWord(token, SEQUENCE) || token.lower === 'after'),
    refersBack: body.some((_, index) => pointsBack(body, index)),
  };
}

export function clausesOf(text: string, tokens: Token[], knowsVerb: KnowsVerb): Clause[] {
  const clauses: Clause[] = [];
  for (const part of split(quoteMaterial(text, tokens), knowsVerb))
    clauses.push(clauseOf(text, part, clauses.at(-1), knowsVerb));
  return clauses;
}
