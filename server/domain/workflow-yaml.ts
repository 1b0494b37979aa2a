import {
  LineCounter,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  stringify,
  visit,
  type Document,
} from 'yaml';
import { z } from 'zod';
import { isJsonObject, readPath } from './json';
import { orderFault } from './order';
import { strayKeys } from './stray-keys';
import { MAX_WORKFLOW_BYTES, workflowFileSchema, type WorkflowFile } from './workflow';

export const problemSchema = z.object({
  /** From 1. */
  line: z.int(),
  message: z.string(),
  /** An error stops it from being saved. A warning depends on agents or limits that may change. */
  severity: z.enum(['error', 'warning']),
});
export type Problem = z.infer<typeof problemSchema>;

export interface ReadWorkflow {
  /** Null when the text is not in the shape of a workflow. */
  workflow: WorkflowFile | null;
  problems: Problem[];
  /** The line of the value at a path, or of the nearest one that encloses it. */
  lineOf(path: readonly PropertyKey[]): number;
}

const MOST_PROBLEMS = 50;
const MOST_LEVELS = 32;
/** In characters, once aliases are expanded. */
const MOST_EXPANDED = 4 * MAX_WORKFLOW_BYTES;
const LISTS = new Set(['after', 'useCases', 'examples', 'fallbackOrder', 'otherwise']);
const TEXTS = new Set(['id', 'name', 'description', 'capability', 'instruction', 'step', 'path']);

function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = pair ? pair.value : isSeq(node) ? node.items[Number(key)] : undefined;
    const start = pair?.key ?? node;
    if (isNode(start)) offset = start.range?.[0] ?? offset;
  }
  return offset;
}

/** `id: 1` and `name: 2.10` are text, as they were typed. */
function keepAsTyped(node: unknown): void {
  if (isSeq(node)) node.items.forEach(keepAsTyped);
  else if (isScalar(node) && node.value !== null && node.source !== undefined) node.value = node.source;
}

/** Where a key is given twice. The parser's own check takes time that grows with the square of their number. */
function repeatedKeys(document: Document): [offset: number, message: string][] {
  const repeated: [number, string][] = [];
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        if (!isScalar(key) || key.source === '<<') continue;
        const name = String(key.value);
        if (seen.has(name)) repeated.push([key.range?.[0] ?? 0, `“${name}” is given twice.`]);
        seen.add(name);
      }
    },
    Pair(_, { key, value }) {
      const name = isScalar(key) ? String(key.value) : '';
      // A wire's own value is the author's data, whatever its fields are called.
      if (name === 'value' && !(isMap(value) && value.has('from'))) return visit.SKIP;
      if (TEXTS.has(name) || LISTS.has(name)) keepAsTyped(value);
      return undefined;
    },
  });
  return repeated;
}

/** An alias that holds itself never ends, and one of a long text can be used many times. */
function demandBounded(root: unknown): void {
  let size = 0;
  (function measure(value: unknown, level: number): void {
    size += typeof value === 'string' ? value.length : 1;
    if (level > MOST_LEVELS || size > MOST_EXPANDED) throw new RangeError('It is too large.');
    if (value instanceof Object) for (const item of Object.entries(value).flat()) measure(item, level + 1);
  })(root, 0);
}

/** A key with nothing after it is left out, and one item stands for a list of one. */
function tidied(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(tidied);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
      if (key === 'value' && value.from === 'value') return [[key, item]];
      if (item === null) return [];
      return [[key, LISTS.has(key) && typeof item === 'string' ? [item] : tidied(item)]];
    }),
  );
}

function describe({ path, message }: z.core.$ZodIssue, given: unknown): string {
  const name = path.findLast((key) => typeof key === 'string');
  if (name === undefined) return 'A workflow is a set of keys, such as “name” and “steps”.';
  if (name === 'from') return '“from” must be value, input, step or text.';
  return readPath(given, path.join('.')) === undefined ? `“${name}” is missing.` : `“${name}”: ${message}.`;
}

/** Reads YAML or JSON, and says on which line each fault is. It knows nothing of the skills that are named. */
export function readWorkflow(source: string): ReadWorkflow {
  const failed = (message: string): ReadWorkflow => ({
    workflow: null,
    problems: [{ line: 1, message, severity: 'error' }],
    lineOf: () => 1,
  });
  if (source.length > MAX_WORKFLOW_BYTES) return failed('A workflow may have 100,000 characters at most.');
  if (/[\0\p{Surrogate}]/u.test(source)) return failed('This is not UTF-8 text. Save it as UTF-8.');
  try {
    return readDocument(
      source
        .replace(/\r\n?/g, '\n')
        // Text that is pasted from a chat or a web page comes in a fence, or with spaces that do not break.
        .replace(/^\ufeff?```\w*(\n[^]*\n)```\s*$/, '$1')
        .replace(/^[ \u00a0-]*(?:[\w<-]+:\u00a0)?/gm, (start) => start.replaceAll('\u00a0', ' '))
        .replace(/\n---\s*$/, '\n'),
    );
  } catch (error) {
    if (error instanceof RangeError || /excessive alias/i.test(String(error)))
      return failed('It is nested too deeply, or its aliases expand to too much.');
    return failed(error instanceof Error ? `${error.message}.` : 'It cannot be read.');
  }
}

function readDocument(text: string): ReadWorkflow {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    uniqueKeys: false,
    logLevel: 'error',
  });
  if (document.errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION'))
    throw new RangeError('It is too deep.');
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const lineOf = (path: readonly PropertyKey[]): number => lineAt(offsetOf(document, path));
  const outcome = (
    workflow: WorkflowFile | null,
    faults: [line: number, message: string][],
  ): ReadWorkflow => ({
    workflow,
    lineOf,
    problems: faults.slice(0, MOST_PROBLEMS).map(([line, message]) => ({ line, message, severity: 'error' })),
  });

  const syntax = [...document.errors, ...document.warnings].map(
    ({ pos, code, message }): [number, string] => [
      pos[0],
      code === 'MULTIPLE_DOCS' ? 'A file holds one workflow, and a second begins here.' : `${message}.`,
    ],
  );
  const unreadable = syntax.length > 0 ? syntax : repeatedKeys(document);
  if (unreadable.length > 0)
    return outcome(
      null,
      unreadable.map(([offset, message]) => [lineAt(offset), message]),
    );

  const value: unknown = document.toJS();
  demandBounded(value);
  const given = tidied(value);
  const { data, error } = workflowFileSchema.safeParse(given);
  if (!data)
    return outcome(
      null,
      error.issues.map((issue) => [lineOf(issue.path), describe(issue, given)]),
    );

  const faults = strayKeys(given, data)
    // Keys that begin with "x-" are a place for anchors.
    .filter(([first]) => !String(first).startsWith('x-'))
    .map((path): [number, string] => [lineOf(path), `There is no such key as “${path.at(-1)}”.`]);
  const disorder = orderFault(data.steps);
  if (disorder) faults.push([lineOf(['steps', disorder.place, disorder.field]), disorder.message]);
  return outcome(data, faults);
}

/** For a workflow that was not saved from a text. What is empty or at its default is left out. */
export function writeWorkflow({ name, description, useCases, examples, steps }: WorkflowFile): string {
  const isSet = (value: unknown): boolean =>
    value instanceof Object ? Object.keys(value).length > 0 : value !== '' && value !== false;
  const lean = (fields: object): object =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => isSet(value)));
  return stringify(
    { ...lean({ name, description }), useCases, examples, steps: steps.map(lean) },
    { aliasDuplicateObjects: false },
  );
}
