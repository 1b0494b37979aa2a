import { Refusal } from '../domain/errors';
import { releasedPart } from '../domain/release';
import { canonicalJson } from '../evidence/digest';
import type { Db } from '../platform/database';
import type { Platform } from '../platform/platform';
import { view } from '../platform/view';

// Releases are one line, and editors always work on its end. A candidate only keeps new runs behind.

export interface Rollout {
  /** The release of new runs: the newest, or the base of the open candidate. */
  live: number;
  canary: { id: string; release: number; share: number; useCaseKeys: string[] } | null;
  evaluating: boolean;
}

/** One statement, so that a promotion or a rollback is seen whole or not at all. */
export async function readRollout(db: Db): Promise<Rollout> {
  const [rollout] = await db.$queryRaw<[Rollout]>`
    SELECT coalesce(c."baseId", newest.id, 0) AS live, c."evaluatingUntil" IS NOT NULL AS evaluating,
      (SELECT json_build_object('id', id, 'release', "releaseId", 'share', share, 'useCaseKeys', "useCaseKeys")
        FROM "Canary" WHERE "endedAt" IS NULL) AS canary
    FROM (SELECT max(id) AS id FROM "Release") newest LEFT JOIN "Candidate" c ON c."closedAt" IS NULL`;
  return rollout;
}

export const rolloutView = view('policy', (platform) => readRollout(platform.db));

export const liveRelease = async (platform: Platform): Promise<number> => (await rolloutView(platform)).live;

export async function liveReleaseAt(db: Db, at: Date): Promise<number> {
  const holding = await db.candidate.findFirst({
    where: { openedAt: { lte: at }, OR: [{ closedAt: null }, { closedAt: { gt: at } }] },
  });
  if (holding) return holding.baseId;
  return (
    (await db.release.findFirst({ where: { createdAt: { lte: at } }, orderBy: { id: 'desc' } }))?.id ?? 0
  );
}

/** The release of a run, and the canary that its case was drawn for, on whichever side. */
export interface Placement {
  release: number;
  canaryId?: string;
}

/** `earlier` is the placement of the run that this one follows, whose side it keeps while that canary runs. */
export function place(
  { live, canary }: Rollout,
  useCaseKey: string,
  earlier: Placement | undefined,
  random = Math.random,
): Placement {
  if (!canary) return { release: live };
  if (earlier) return earlier.canaryId === canary.id ? earlier : { release: live };
  if (!canary.useCaseKeys.includes(useCaseKey)) return { release: live };
  return { release: random() < canary.share ? canary.release : live, canaryId: canary.id };
}

/** What is promoted must be what the canary tried. */
export async function demandNoCanary(db: Db, kind: string, before: unknown, after: unknown): Promise<void> {
  if (canonicalJson(releasedPart(kind, before)) === canonicalJson(releasedPart(kind, after))) return;
  if (await db.canary.findFirst({ where: { endedAt: null }, select: { id: true } }))
    throw new Refusal(
      'conflict',
      'A canary is running, so this cannot be changed now. An operator can stop, promote or roll it back under Releases.',
    );
}

/** Whether a release has only ever been a canary. What its runs did must not outlive a rollback. */
export async function isUnproven(platform: Platform, release: number): Promise<boolean> {
  if (release === (await liveRelease(platform))) return false;
  const where = { releaseId: release, candidate: { status: { not: 'promoted' } } };
  return (await platform.db.canary.count({ where })) > 0;
}
