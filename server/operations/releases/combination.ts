import { notFound } from '../../domain/errors';
import type { JsonObject } from '../../domain/json';
import { releasedPart } from '../../domain/release';
import { canonicalJson, sha256 } from '../../evidence/digest';
import { SERVING } from '../../knowledge/snapshots';
import { ROUTES } from '../../models/routes';
import { PROMPT_TEMPLATES } from '../../planning/model/prompt';
import { WORKFLOWS } from '../../planning/workflows/store';
import type { Db } from '../../platform/database';
import { readConfiguration, type ConfigurationKind } from '../../policy/configuration';
import { AGENT_PINS, TOOL_PINS } from '../../policy/pins';
import { USE_CASES } from '../../policy/use-cases';
import { REVIEW_RULES } from '../../review/rules/configuration';
import { THRESHOLDS } from './thresholds';

const KINDS: ConfigurationKind<object>[] = [
  ROUTES,
  PROMPT_TEMPLATES,
  AGENT_PINS,
  TOOL_PINS,
  SERVING,
  WORKFLOWS,
  USE_CASES,
  REVIEW_RULES,
  THRESHOLDS,
];

export interface Entry {
  kind: ConfigurationKind<object>;
  key: string;
  version: number;
  body: object;
  /** The fields of `body` that a release decides. */
  released: JsonObject;
}

/** All that a release decides, by kind and key. */
export type Combination = Map<string, Entry>;

export async function combinationOf(db: Db, release: number): Promise<Combination> {
  // A release that does not exist yet would be read as the newest one.
  if (release !== 0 && !(await db.release.findUnique({ where: { id: release } }))) throw notFound('release');
  const combination: Combination = new Map();
  for (const kind of KINDS)
    for (const { key, version, body } of (await readConfiguration(db, kind, release)).values()) {
      const released = releasedPart(kind.name, body) ?? {};
      combination.set(`${kind.name} ${key}`, { kind, key, version, body, released });
    }
  return combination;
}

/** Two releases with the same digest behave alike, whatever their numbers. */
export const digestOf = (combination: Combination): string =>
  sha256(canonicalJson(Object.fromEntries([...combination].map(([name, { released }]) => [name, released]))));

export interface Difference extends Pick<Entry, 'kind' | 'key'> {
  before?: Entry;
  after?: Entry;
}

export function differences(from: Combination, to: Combination): Difference[] {
  return [...new Map([...from, ...to])]
    .map(([name, { kind, key }]) => ({ kind, key, before: from.get(name), after: to.get(name) }))
    .filter(({ before, after }) => canonicalJson(before?.released) !== canonicalJson(after?.released))
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}
