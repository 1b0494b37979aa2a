import type { z } from 'zod';
import type { CommandTx, Recorded } from '../access/command';
import { canonicalJson, sha256 } from '../evidence/digest';
import { asJson, type Db } from '../platform/database';
import { perPlatform, type Platform } from '../platform/platform';
import { lockName } from '../platform/transaction';
import { view } from '../platform/view';
import { demandNoCanary } from './rollout';

/** One kind of versioned configuration, such as use cases or queues. */
export interface ConfigurationKind<T> {
  name: string;
  schema: z.ZodType<T>;
  /** What exists before anyone saves anything, as version 0. */
  builtIn: Record<string, T>;
}

export interface Configured<T> {
  key: string;
  version: number;
  body: T;
}

/** All that one transaction saves goes in one release. */
const releaseOf = new WeakMap<Db, { id: number }>();

/** For a transaction that will be rolled back: its release takes no number from the sequence. */
export async function rehearseRelease({ db }: CommandTx): Promise<void> {
  releaseOf.set(db, await db.release.create({ data: { id: (await latestRelease(db)) + 1 } }));
}

/** Saves the next version of a key in a new release. A null body retires the key. */
export async function saveConfiguration<T extends object>(
  tx: CommandTx,
  kind: ConfigurationKind<T>,
  { key, body, authorId }: { key: string; body: T | null; authorId: string },
): Promise<{ result: { key: string; version: number }; event: Recorded }> {
  // Releases must commit in the order of their ids, or one could change after a run was pinned to it.
  await lockName(tx, 'release');
  const last = await tx.db.configuration.findFirst({
    where: { kind: kind.name, key },
    orderBy: { version: 'desc' },
  });
  await demandNoCanary(tx.db, kind.name, last ? last.body : kind.builtIn[key], body);
  const version = (last?.version ?? 0) + 1;
  const release = releaseOf.get(tx.db) ?? (await tx.db.release.create({ data: {} }));
  releaseOf.set(tx.db, release);
  await tx.db.configuration.create({
    data: {
      kind: kind.name,
      key,
      version,
      authorId,
      releaseId: release.id,
      body: body ? asJson(body) : undefined,
    },
  });
  tx.hint('policy');
  const event = await tx.record(`${kind.name}:${key}`, {
    type: body ? 'configuration.saved' : 'configuration.retired',
    release: release.id,
    data: { kind: kind.name, key, version, digest: sha256(canonicalJson(body)) },
  });
  return { result: { key, version }, event };
}

/** The newest release. Release 0 is the built-in configuration. */
export async function latestRelease(db: Db): Promise<number> {
  return (await db.release.findFirst({ orderBy: { id: 'desc' } }))?.id ?? 0;
}

/** What editors show and change. New runs get `liveRelease`, which stays behind while a candidate is open. */
export const currentRelease = view('policy', (platform) => latestRelease(platform.db));

/** Everything of one kind as it stood in a release, by key. Inside a transaction, use this one. */
export async function readConfiguration<T>(
  db: Db,
  kind: ConfigurationKind<T>,
  release: number,
): Promise<Map<string, Configured<T>>> {
  const rows = await db.$queryRaw<{ key: string; version: number; body: unknown }[]>`
    SELECT DISTINCT ON (key) key, version, body FROM "Configuration"
    WHERE kind = ${kind.name} AND "releaseId" <= ${release} ORDER BY key, version DESC`;
  const configured = new Map(
    Object.entries(kind.builtIn).map(([key, body]) => [key, { key, version: 0, body }]),
  );
  for (const { key, version, body } of rows) {
    if (body === null) configured.delete(key);
    else configured.set(key, { key, version, body: kind.schema.parse(body) });
  }
  return configured;
}

const cacheOf = perPlatform(() => new Map<string, Map<string, Configured<unknown>>>());

/** The same, from memory after the first time: a release never changes. */
export async function configurationAt<T>(
  platform: Platform,
  kind: ConfigurationKind<T>,
  release: number,
): Promise<Map<string, Configured<T>>> {
  const cache = cacheOf(platform);
  const name = `${kind.name}@${release}`;
  if (!cache.has(name)) cache.set(name, await readConfiguration(platform.db, kind, release));
  return cache.get(name) as Map<string, Configured<T>>;
}
