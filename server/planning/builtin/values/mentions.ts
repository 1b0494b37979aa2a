import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import type { Slot } from '../cards/slots';
import { isGeneral, synonymsOf, wordSet } from '../text/english';
import { tokenize, type Token } from '../text/tokens';
import { counted } from './amounts';
import { dated } from './days';
import { isLabelled } from './labels';
import { canBe } from './world';

/** A value that a request gives for a field. */
export interface Mention {
  value: unknown;
  tokens: Token[];
  /** The contract itself recognises it: by pattern, enum or example. */
  certain: boolean;
}

/** Patterns come from agents, so they run on an engine whose time is linear in the input. */
const patterns = new LRUCache<string, RE2JS>({
  max: 2000,
  memoMethod: (pattern) => RE2JS.compile(RE2JS.translateRegExp(pattern)),
});

function patterned(slot: Slot, pattern: string, tokens: Token[]): Mention[] {
  const keeps = (value: string): boolean => patterns.memo(pattern).matcher(value).find();
  const [, prefix = '', separator = ''] = /^\^?([A-Za-z]{2,})(-|_|\\-)?(?=[\\[(])/.exec(pattern) ?? [];
  return tokens.flatMap((token, index): Mention[] => {
    const labelled = isLabelled(slot, tokens, index);
    const before = tokens[index - 1];
    const spellings = [token.text, token.text.toUpperCase(), token.lower];
    // People drop a prefix or its hyphen: "order 1042", "#1042", "ord 1042" and "ord1042".
    const digits = /^(?:#|([a-z]+)-?)?(\d+)$/.exec(token.lower);
    const said = digits?.[1] ?? before?.lower;
    const prefixed = said === prefix.toLowerCase();
    if (
      prefix &&
      digits &&
      (prefixed || (!digits[1] && (labelled || token.text.startsWith('#') || before?.lower === 'on')))
    ) {
      spellings.push(`${prefix}${separator.slice(-1)}${digits[2]}`);
    }
    const eligible =
      token.kind === 'word'
        ? labelled || /^[A-Z]{2,}$/.test(token.text)
        : token.kind !== 'mark' && token.kind !== 'money';
    const value = eligible ? spellings.find(keeps) : undefined;
    const used = prefixed && before && !digits?.[1] ? [before, token] : [token];
    const certain = Boolean(prefix) || token.kind === 'code' || labelled;
    return value ? [{ value, tokens: used, certain }] : [];
  });
}

const wordings = new LRUCache<string, string[]>({
  max: 20_000,
  memoMethod: (value) => tokenize(value.replace(/[_-]/g, ' ')).map(keyOf),
});

function keyOf(token: Token): string {
  return token.terms.join(' ') || token.lower;
}

/** Values of an enum, or examples, that the text names in full or by a word that no other value has. */
function listed(slot: Slot, tokens: Token[]): Mention[] {
  // A verb that shares an option's stem does not choose it: "opened" is not "open", nor "close" "closed".
  const spelt = new Set(slot.values.map((value) => String(value).toLowerCase()));
  const keys = tokens.map((token) =>
    (token.role === 'verb' || spelt.has(`${token.lower}d`)) && !spelt.has(token.lower)
      ? token.lower.toUpperCase()
      : keyOf(token),
  );
  const all = slot.values.map((value) => wordings.memo(String(value)));
  const mentions = all.flatMap((words, index): Mention[] => {
    const value = slot.values[index];
    const at = keys.findIndex((_, start) => words.every((word, offset) => keys[start + offset] === word));
    const [first] = words;
    if (!first || (tokens[at]?.kind === 'number' && !slot.required && !isLabelled(slot, tokens, at)))
      return [];
    // A short code such as "IN" or "on" is also a word, so it counts only as the contract spells it.
    const grammar = words.length === 1 && tokens[at]?.kind === 'word' && tokens[at].terms.length === 0;
    if (at >= 0 && (!grammar || String(value).length > 3 || /^[A-Z]+$/.test(tokens[at]?.text ?? ''))) {
      // "2" or "open" may be an option, but such a word says little about which skill is meant.
      const used = tokens.slice(at, at + words.length);
      const common = used.every((token) => token.kind === 'number' || token.terms.every(isGeneral));
      return [{ value, tokens: used, certain: !common }];
    }
    const own = (slot.kind === 'choice' ? words : [first]).filter(
      (word) =>
        word.length > 3 && !isGeneral(word) && all.filter((other) => other.includes(word)).length === 1,
    );
    const alike =
      slot.kind === 'choice' && words.length === 1
        ? synonymsOf(first).filter((word) => !isGeneral(word))
        : [];
    const token = tokens.find(
      (one, place) => one.terms.length > 0 && (own.includes(keys[place] ?? '') || alike.includes(keyOf(one))),
    );
    return token ? [{ value, tokens: [token], certain: true }] : [];
  });
  return mentions.sort((a, b) => (a.tokens[0]?.start ?? 0) - (b.tokens[0]?.start ?? 0));
}

/** "Not closed" chooses the other of two options, and none of several. */
function unlessDenied(mention: Mention, { values }: Slot, tokens: Token[]): Mention[] {
  const at = tokens.indexOf(mention.tokens[0] as Token);
  const lead = tokens.slice(0, at).findLast(({ lower }) => !BEFORE_AN_OPTION.has(lower));
  // In "what A has that you don't on B", it is the verb that is denied.
  const ofVerb =
    lead?.lower === 't' && /^(?:do|does|did|wo|ca)n$/.test(tokens[tokens.indexOf(lead) - 1]?.lower ?? '');
  if (!DENIALS.has(lead?.lower ?? '') || ofVerb) return [mention];
  return values.length === 2 ? [{ ...mention, value: values.find((value) => value !== mention.value) }] : [];
}
const BEFORE_AN_OPTION = wordSet('yet been on in of the for');
const DENIALS = wordSet('not t non never except excluding outside');

const MOST_WORDS_IN_A_NAME = 5;
const textOf = (run: Token[]): string => run.map(({ text }) => text).join(' ');

/** Quotations, and runs of capitalised words that the card does not use itself. */
function named(slot: Slot, tokens: Token[], isCardWord: (token: Token) => boolean): Mention[] {
  const runs: Token[][] = [];
  tokens.forEach((token, index) => {
    const run = runs.at(-1);
    if (token.proper && run && run.at(-1) === tokens[index - 1] && run[0]?.proper) run.push(token);
    else if (token.kind === 'quote' || token.kind === 'code' || token.proper) runs.push([token]);
  });
  const isLabel = (run: Token[]): boolean => isLabelled(slot, tokens, tokens.indexOf(run[0] as Token));
  const isName = (run: Token[]): boolean =>
    run.some(
      (token) =>
        (token.kind === 'quote' && token.text.split(' ').length <= MOST_WORDS_IN_A_NAME) ||
        (token.kind === 'word' && /\p{Ll}/u.test(token.text) && !isCardWord(token)),
    );
  const labelled = runs.filter((run) => isLabel(run) && (slot.required || isName(run)));
  // "A hotel in Oslo" says that no hotel is named.
  const anyOne =
    slot.words.length > 1 &&
    slot.words.at(-1) === 'name' &&
    tokens.some(
      (token, index) =>
        token.terms[0] === slot.label[0] &&
        tokens.slice(Math.max(0, index - 3), index).some(({ lower }) => lower === 'a' || lower === 'an'),
    );
  const found =
    labelled.length > 0 || slot.kind !== 'name'
      ? labelled
      : runs.filter(
          (run) =>
            isName(run) &&
            (!anyOne || run[0]?.kind === 'quote') &&
            canBe(slot, textOf(run), tokens[tokens.indexOf(run[0] as Token) - 1]?.lower),
        );
  return found.map((run) => ({ value: textOf(run), tokens: run, certain: false }));
}

function identified(slot: Slot, tokens: Token[]): Mention[] {
  const values = tokens.filter(({ kind }) => kind === 'code' || kind === 'number' || kind === 'quote');
  const labelled = values.filter((token) => isLabelled(slot, tokens, tokens.indexOf(token)));
  return (
    labelled.length > 0 || !slot.required ? labelled : values.filter(({ kind }) => kind === 'code')
  ).flatMap((token) => {
    const value =
      slot.type === 'number' || slot.type === 'integer' ? token.amount : token.text.replace(/^#/, '');
    return value === undefined ? [] : [{ value, tokens: [token], certain: false }];
  });
}

export interface Surroundings {
  /** No other field of the contract is of the same kind, so a value of that kind needs no label. */
  alone: boolean;
  isCardWord: (token: Token) => boolean;
}

/** Every value that these tokens give for a field, in the order of the text. */
export function mentionsOf(slot: Slot, tokens: Token[], { alone, isCardWord }: Surroundings): Mention[] {
  const ofKind = (kind: Token['kind']): Mention[] =>
    tokens.flatMap((token) =>
      token.kind === kind ? [{ value: token.text, tokens: [token], certain: false }] : [],
    );
  switch (slot.kind) {
    case 'identifier':
      return slot.pattern ? patterned(slot, slot.pattern, tokens) : identified(slot, tokens);
    case 'choice':
      return listed(slot, tokens).flatMap((mention) => unlessDenied(mention, slot, tokens));
    case 'date':
      return dated(slot, tokens);
    case 'money':
    case 'number':
      return counted(slot, tokens, alone);
    case 'email':
    case 'url':
      return ofKind(slot.kind);
    case 'prose':
      return ofKind('quote');
    case 'name':
    case 'string': {
      const known = listed(slot, tokens);
      return known.length > 0 ? known : named(slot, tokens, isCardWord);
    }
    case 'flag':
    case 'structure':
      return [];
  }
}
