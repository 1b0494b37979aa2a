import { Environment } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import { boundedParser, patternProblem, type Program } from './expression-bounds';

/** CEL conditions over one set of variables. */
export interface Conditions<Name extends string> {
  /** Why an expression cannot serve as a condition, or null when it can. */
  problem(source: string): string | null;
  /** Anything but a plain true or false is an error. Its message is dropped, as it may quote arguments. */
  evaluate(source: string, values: Partial<Record<Name, unknown>>): boolean | 'error';
}

/** `variables` gives each name its CEL type and its meaning. */
export function conditionsOver<Name extends string>(
  variables: Record<Name, readonly [string, string]>,
): Conditions<Name> {
  const cel = new Environment({
    homogeneousAggregateLiterals: false,
    limits: { maxAstNodes: 1000, maxDepth: 50 },
  });
  for (const [name, [type]] of Object.entries<readonly [string, string]>(variables))
    cel.registerVariable(name, type);
  const programs = new LRUCache<string, Program>({ max: 2000, memoMethod: boundedParser(cel) });
  return {
    problem(source) {
      const { valid, type, error } = cel.check(source);
      if (!valid) return error?.summary ?? 'it cannot be read';
      return type === 'bool' || type === 'dyn'
        ? patternProblem(cel, source)
        : `it gives a ${type}, not true or false`;
    },
    evaluate(source, values) {
      try {
        const value: unknown = programs.memo(source)(values);
        return typeof value === 'boolean' ? value : 'error';
      } catch {
        return 'error';
      }
    },
  };
}
