import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import { linearRegExp, type LinearRegExp } from './linear-regexp';

/** Over all the loops of one evaluation. */
const MOST_TURNS = 10_000;
const LOOPS = ['all', 'exists', 'exists_one', 'map', 'filter'];

export type Program = (values: Record<string, unknown>) => unknown;
type MethodCall = Extract<ASTNode, { op: 'rcall' }>;

function methodCalls(node: ASTNode): MethodCall[] {
  if (node.op === 'value' || node.op === 'id') return [];
  const parts = [node.args].flat(2).filter((part) => typeof part !== 'string');
  return [...(node.op === 'rcall' ? [node] : []), ...parts.flatMap(methodCalls)];
}

/** Why a pattern that is written in an expression cannot be used, or null when all can. */
export function patternProblem(cel: Environment, source: string): string | null {
  for (const { args } of methodCalls(cel.parse(source).ast)) {
    const [name, , [pattern]] = args;
    try {
      if (name === 'matches' && pattern?.op === 'value') linearRegExp(String(pattern.args));
    } catch (error) {
      return `its pattern cannot be used (${error instanceof Error ? error.message : 'it does not compile'})`;
    }
  }
  return null;
}

/** `a.matches(b)` becomes `a.matchesLinearly(b)`, and `a.all(…)` becomes `a.counted().all(…)`. */
function bounded(cel: Environment, source: string): string {
  return methodCalls(cel.parse(source).ast)
    .filter(({ args: [name] }) => name === 'matches' || LOOPS.includes(name))
    .map(({ args: [name, receiver] }) => ({ name, at: source.indexOf(name, receiver.end) }))
    .sort((one, other) => other.at - one.at)
    .reduce((text, { name, at }) => {
      const call = name === 'matches' ? 'matchesLinearly' : `counted().${name}`;
      return text.slice(0, at) + call + text.slice(at + name.length);
    }, source);
}

/**
 * A rule is written by staff, but it runs on a requester's values. The library matches with a backtracking engine,
 * does not count the turns of a loop, and lets neither be replaced. So the expression is rewritten to call ours.
 */
export function boundedParser(cel: Environment): (source: string) => Program {
  const patterns = new LRUCache<string, LinearRegExp>({
    max: 200,
    memoMethod: (pattern) => linearRegExp(pattern),
  });
  let turns = 0;
  function counted(items: object): object {
    turns +=
      items instanceof Map ? items.size : Array.isArray(items) ? items.length : Object.keys(items).length;
    if (turns > MOST_TURNS) throw new RangeError('It loops too much.');
    return items;
  }
  const running = cel
    .clone()
    .registerFunction('string.matchesLinearly(string): bool', (text: string, pattern: string) =>
      patterns.memo(pattern).test(text),
    )
    .registerFunction('list.counted(): dyn', counted)
    .registerFunction('map.counted(): dyn', counted);
  return (source) => {
    const program = running.parse(bounded(cel, source));
    return (values) => {
      turns = 0;
      return program(values);
    };
  };
}
