import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { command } from '../access/command';
import { configurationKeySchema } from '../domain/configuration-key';
import { DAY_MS } from '../domain/durations';
import { Refusal, notFound } from '../domain/errors';
import { plainText } from '../domain/json';
import { dayOf } from '../domain/knowledge';
import type { Db } from '../platform/database';
import type { Platform } from '../platform/platform';
import { lockName } from '../platform/transaction';
import {
  configurationAt,
  currentRelease,
  latestRelease,
  readConfiguration,
  saveConfiguration,
  type ConfigurationKind,
  type Configured,
} from '../policy/configuration';
import { lockCorpus } from './corpus/find';
import { withStanding } from './corpus/list';

export const newSnapshotSchema = z.strictObject({
  key: configurationKeySchema,
  name: plainText(100).min(1),
  /** Its freshness policy: for how many days after it is taken it may be served. */
  freshDays: z.int().min(1).max(3650).default(30),
});

/** No text changes and ids commit in order, so the last id says which documents a snapshot holds. */
const snapshotSchema = z.object({
  name: z.string(),
  freshDays: z.int(),
  upTo: z.int(),
  takenAt: z.iso.datetime(),
});
type Snapshot = z.infer<typeof snapshotSchema>;

export const servingSchema = z.strictObject({
  /** What the runs of a release read. Null is the live corpus. */
  snapshot: configurationKeySchema.nullable(),
  lastKnownGood: configurationKeySchema.nullable(),
  /** Serves the last known good snapshot at once, to runs of earlier releases too. */
  fallingBack: z.boolean(),
});
type Serving = z.infer<typeof servingSchema>;

const SERVING_KEY = 'corpus';
const LIVE: Serving = { snapshot: null, lastKnownGood: null, fallingBack: false };

const SNAPSHOTS: ConfigurationKind<Snapshot> = {
  name: 'knowledge_snapshot',
  schema: snapshotSchema,
  builtIn: {},
};
export const SERVING: ConfigurationKind<Serving> = {
  name: 'knowledge',
  schema: servingSchema,
  builtIn: { [SERVING_KEY]: LIVE },
};

export const snapshotsAt = (
  platform: Platform,
  release: number,
): Promise<Map<string, Configured<Snapshot>>> => configurationAt(platform, SNAPSHOTS, release);

const servingAt = async (platform: Platform, release: number): Promise<Serving> =>
  (await configurationAt(platform, SERVING, release)).get(SERVING_KEY)?.body ?? LIVE;

const snapshotsIn = async (db: Db): Promise<Map<string, Configured<Snapshot>>> =>
  readConfiguration(db, SNAPSHOTS, await latestRelease(db));

export const staleFrom = ({ takenAt, freshDays }: Snapshot): number =>
  Date.parse(takenAt) + freshDays * DAY_MS;

function demandFresh(snapshot: Snapshot, now: number, code: 'conflict' | 'unavailable'): void {
  if (now >= staleFrom(snapshot))
    throw new Refusal(
      code,
      `The snapshot “${snapshot.name}” has been too old to serve since ${dayOf(staleFrom(snapshot))}. An admin can serve a newer one, or the live corpus.`,
    );
}

/** The snapshot that a run of this release reads; null for the live corpus. */
export async function snapshotNamed(
  platform: Platform,
  release: number,
): Promise<Configured<Snapshot> | null> {
  const newest = Math.max(release, await currentRelease(platform));
  const { fallingBack, lastKnownGood } = await servingAt(platform, newest);
  const key = fallingBack ? lastKnownGood : (await servingAt(platform, release)).snapshot;
  if (key === null) return null;
  const snapshot = (await snapshotsAt(platform, fallingBack ? newest : release)).get(key);
  if (!snapshot) throw new Refusal('unavailable', `The snapshot “${key}” is not part of this release.`);
  return snapshot;
}

/** A stale snapshot is refused rather than passed over, because it was chosen to keep later documents out. */
export async function snapshotServed(
  platform: Platform,
  release: number,
  now: number,
): Promise<Configured<Snapshot> | null> {
  const snapshot = await snapshotNamed(platform, release);
  if (snapshot) demandFresh(snapshot.body, now, 'unavailable');
  return snapshot;
}

export function takeSnapshot(
  caller: Caller,
  { key, ...asked }: z.infer<typeof newSnapshotSchema>,
): Promise<{ key: string; version: number }> {
  return command(caller, 'knowledge.govern', async (tx) => {
    await lockCorpus(tx);
    if ((await snapshotsIn(tx.db)).has(key))
      throw new Refusal('conflict', `There is already a snapshot “${key}”.`);
    const last = await tx.db.document.findFirst({ orderBy: { id: 'desc' } });
    if (!last)
      throw new Refusal('conflict', 'The corpus is empty, so there is nothing to take a snapshot of.');
    const body = { ...asked, upTo: last.id, takenAt: tx.now.toISOString() };
    return saveConfiguration(tx, SNAPSHOTS, { key, body, authorId: caller.principal.id });
  });
}

/** Makes a release in which these parts differ. An operator may only switch the fallback, which is containment. */
export function serve(caller: Caller, asked: Partial<Serving>): Promise<{ key: string; version: number }> {
  const onlySwitch = asked.snapshot === undefined && asked.lastKnownGood === undefined;
  return command(caller, onlySwitch ? 'stops.manage' : 'knowledge.govern', async (tx) => {
    await lockName(tx, 'release');
    const before =
      (await readConfiguration(tx.db, SERVING, await latestRelease(tx.db))).get(SERVING_KEY)?.body ?? LIVE;
    const {
      snapshot = before.snapshot,
      lastKnownGood = before.lastKnownGood,
      fallingBack = before.fallingBack,
    } = asked;
    if (fallingBack && lastKnownGood === null)
      throw new Refusal('conflict', 'Falling back needs a snapshot that is marked as the last known good.');
    const snapshots = await snapshotsIn(tx.db);
    for (const key of [asked.snapshot, asked.lastKnownGood, asked.fallingBack && lastKnownGood]) {
      if (!key) continue;
      const named = snapshots.get(key);
      if (!named) throw notFound('snapshot');
      demandFresh(named.body, tx.now.getTime(), 'conflict');
    }
    const body = { snapshot, lastKnownGood, fallingBack };
    return saveConfiguration(tx, SERVING, { key: SERVING_KEY, body, authorId: caller.principal.id });
  });
}

export const snapshotListSchema = z.object({
  serving: servingSchema,
  items: z.array(
    snapshotSchema.omit({ upTo: true }).extend({
      key: z.string(),
      staleFrom: z.string(),
      stale: z.boolean(),
      /** Its documents that are valid today. */
      documents: z.int(),
      /** Documents that are valid today and came after it. */
      later: z.int(),
    }),
  ),
});

export async function listSnapshots(caller: Caller): Promise<z.infer<typeof snapshotListSchema>> {
  demand(caller, 'knowledge.read');
  const { platform } = caller;
  const release = await currentRelease(platform);
  const valid = await platform.db.document.findMany({
    where: withStanding('valid', dayOf(Date.now())),
    select: { id: true },
  });
  const items = [...(await snapshotsAt(platform, release)).values()].map(({ key, body }) => {
    const documents = valid.filter(({ id }) => id <= body.upTo).length;
    const until = staleFrom(body);
    return {
      ...body,
      key,
      documents,
      later: valid.length - documents,
      stale: Date.now() >= until,
      staleFrom: new Date(until).toISOString(),
    };
  });
  return {
    serving: await servingAt(platform, release),
    items: items.sort((a, b) => b.takenAt.localeCompare(a.takenAt)),
  };
}
