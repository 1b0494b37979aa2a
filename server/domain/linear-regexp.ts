import { RE2JS } from 're2js';

const MAX_PATTERN_LENGTH = 4000;
/** A repeat such as `{1000}` is compiled to that many copies, so a short pattern can be a long program. */
const MOST_INSTRUCTIONS = 20_000;
/** At worst, each character of the text meets each instruction of the program. */
const MOST_WORK = 100_000_000;

/** An escape, a character class or a single character. */
const TOKEN = /\\[^]|\[(?:\\[^]|[^\\\]])*\]|[^]/g;

/** The instructions that some patterns have taken between them. */
interface Room {
  used: number;
}

export interface LinearRegExp {
  test(text: string): boolean;
  toString(): string;
}

/** Where the first `wanted` is that no group or class encloses, or -1. */
function outermost(pattern: string, wanted: ')' | '|'): number {
  let depth = 0;
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    if (depth === 0 && token === wanted) return index;
    depth += Number(token === '(') - Number(token === ')');
  }
  return -1;
}

function compile(pattern: string, room: Room): (text: string) => boolean {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
  const size = compiled.programSize();
  if ((room.used += size) > MOST_INSTRUCTIONS) throw new Error('its patterns repeat too much');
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
export function linearRegExp(pattern: string, room: Room = { used: 0 }): LinearRegExp {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new Error(`a pattern is over ${MAX_PATTERN_LENGTH.toLocaleString('en-US')} characters long`);
  const tests: ((text: string) => boolean)[] = [];
  let rest = pattern;
  const divisible = outermost(pattern, '|') < 0;
  while (divisible && /^\^\(\?[=!]/.test(rest)) {
    const inner = rest.slice('^(?='.length);
    const end = outermost(inner, ')');
    if (end < 0 || /[*+?{]/.test(inner.charAt(end + 1))) break;
    const [matches, wanted] = [compile(`^(?:${inner.slice(0, end)})`, room), rest.startsWith('^(?=')];
    tests.push((text) => matches(text) === wanted);
    rest = `^${inner.slice(end + 1)}`;
  }
  tests.push(compile(rest, room));
  return { test: (text) => tests.every((passes) => passes(text)), toString: () => pattern };
}

/** For Ajv: the patterns of one schema share one limit. */
export function patternEngine(): ((pattern: string) => LinearRegExp) & { code: string } {
  const room = { used: 0 };
  const known = new Map<string, LinearRegExp>();
  function engine(pattern: string): LinearRegExp {
    const compiled = known.get(pattern) ?? linearRegExp(pattern, room);
    known.set(pattern, compiled);
    return compiled;
  }
  return Object.assign(engine, { code: 'linearRegExp' });
}
