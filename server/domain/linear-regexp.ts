import { RE2JS } from 're2js';

const MAX_PATTERN_LENGTH = 4000;
/** A repeat such as `{1000}` is compiled to that many copies, so a short pattern can be a long program. */
const MAX_PROGRAM_SIZE = 20_000;
/** At worst, each character of the text meets each instruction of the program. */
const MOST_WORK = 100_000_000;

/** An escape, a character class or a single character. */
const TOKEN = /\\[^]|\[(?:\\[^]|[^\\\]])*\]|[^]/g;

/** Where the first `wanted` is that no group or class encloses, or -1. */
function outermost(pattern: string, wanted: ')' | '|'): number {
  let depth = 0;
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    if (depth === 0 && token === wanted) return index;
    depth += Number(token === '(') - Number(token === ')');
  }
  return -1;
}

function compile(pattern: string): (text: string) => boolean {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
  const size = compiled.programSize();
  if (size > MAX_PROGRAM_SIZE) throw new Error('a pattern repeats too much');
  return (text) => {
    if (size * text.length > MOST_WORK) throw new RangeError('The text is too long for its pattern.');
    return compiled.matcher(text).find();
  };
}

/**
 * Patterns come from agents, so they run on an engine whose time is linear in the input. It has no lookahead.
 * But lookaheads that follow the opening `^`, as in generated schemas for e-mail addresses and host names, are
 * just further patterns that the text must or must not match. `test` throws a RangeError when it would
 * take seconds.
 */
export function linearRegExp(pattern: string): { test(text: string): boolean; toString(): string } {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new Error(`a pattern is over ${MAX_PATTERN_LENGTH.toLocaleString('en-US')} characters long`);
  const tests: ((text: string) => boolean)[] = [];
  let rest = pattern;
  const divisible = outermost(pattern, '|') < 0;
  while (divisible && /^\^\(\?[=!]/.test(rest)) {
    const inner = rest.slice('^(?='.length);
    const end = outermost(inner, ')');
    if (end < 0 || /[*+?{]/.test(inner.charAt(end + 1))) break;
    const [matches, wanted] = [compile(`^(?:${inner.slice(0, end)})`), rest.startsWith('^(?=')];
    tests.push((text) => matches(text) === wanted);
    rest = `^${inner.slice(end + 1)}`;
  }
  tests.push(compile(rest));
  return { test: (text) => tests.every((passes) => passes(text)), toString: () => pattern };
}
linearRegExp.code = 'linearRegExp';
