import { z } from 'zod';
import type { PlanTemplate } from '../../platform/generated/client';
import { inTurn } from '../../platform/in-turn';
import { perPlatform, type Platform } from '../../platform/platform';
import { currentSpace } from '../../search/embedder';
import type { Space } from '../../search/space';
import { openPoint } from './examples';
import { recordSchema, templateStatusSchema, type Standing } from './record';
import { unrelatedIn } from './rule/point';
import { createRule, type Rule } from './rule/rule';
import type { Example } from './rule/vote';
import { templateStepSchema, type TemplateStep } from './structure';

export interface Template extends Standing, Omit<PlanTemplate, 'steps' | 'status' | 'record'> {
  steps: TemplateStep[];
}

const stepsSchema = z.array(templateStepSchema);

export function templateOf(row: PlanTemplate): Template {
  return {
    ...row,
    steps: stepsSchema.parse(row.steps),
    status: templateStatusSchema.parse(row.status),
    record: recordSchema.parse(row.record),
  };
}

/** The templates of one team's runs of one use case. No request is ever matched against another shelf. */
export interface Shelf {
  rule: Rule;
  templates: Map<string, Template>;
  /** Hits since the last one that was checked. */
  unchecked: number;
}

/** A process's copy of the cache. It is kept up in the background, so that a run never waits for a query. */
interface Library {
  space: Space | null;
  unrelated: number;
  shelves: Map<string, Shelf>;
  /** Every transaction before this one had ended when the copy was read. */
  horizon: bigint;
}

/** Small enough that decrypting a page holds nothing up. */
const PAGE = 50;

const holderOf = perPlatform(() => ({
  library: undefined as Library | undefined,
  refreshing: inTurn(),
  calibrating: inTurn(),
}));

const shelfName = ({ teamId, useCaseKey }: Pick<Template, 'teamId' | 'useCaseKey'>): string =>
  `${teamId} ${useCaseKey}`;

export function shelfOf(
  platform: Platform,
  scope: Pick<Template, 'teamId' | 'useCaseKey'>,
): { shelf: Shelf; space: Space | null } | null {
  const { library } = holderOf(platform);
  const shelf = library?.space === currentSpace(platform) && library.shelves.get(shelfName(scope));
  return shelf ? { shelf, space: library.space } : null;
}

async function shelve({ db, keys }: Platform, library: Library, rows: PlanTemplate[]): Promise<void> {
  const { shelves, space, unrelated } = library;
  const revised = rows.filter(
    (row) => shelves.get(shelfName(row))?.templates.get(row.id)?.revision !== row.revision,
  );
  const examples =
    revised.length === 0
      ? []
      : await db.templateExample.findMany({
          where: { templateId: { in: revised.map(({ id }) => id) }, model: space?.id },
        });
  for (const row of rows) {
    const shelf = shelves.get(shelfName(row)) ?? {
      rule: createRule(unrelated),
      templates: new Map(),
      unchecked: 0,
    };
    shelves.set(shelfName(row), shelf);
    shelf.templates.set(row.id, templateOf(row));
    if (!revised.includes(row)) continue;
    const own = examples.filter(({ templateId }) => templateId === row.id);
    shelf.rule.set(
      row.id,
      own.map((example): Example => {
        const { vector, ...wording } = openPoint(keys, example);
        return { key: row.id, label: example.against ? null : row.id, vector: space && vector, ...wording };
      }),
    );
  }
}

async function refresh(platform: Platform): Promise<void> {
  const holder = holderOf(platform);
  const space = currentSpace(platform);
  const library =
    holder.library?.space === space
      ? holder.library
      : { space, unrelated: await unrelatedIn(space), shelves: new Map(), horizon: 0n };
  // Transactions commit out of order, so the next read starts from the oldest one that was still running.
  const [{ horizon, changed }] = await platform.db.$queryRaw<[{ horizon: string; changed: string[] | null }]>`
    SELECT pg_snapshot_xmin(pg_current_snapshot())::text AS horizon,
      (SELECT json_agg(id) FROM "PlanTemplate" WHERE "changedIn" >= ${library.horizon}) AS changed`;
  while (changed?.length) {
    const rows = await platform.db.planTemplate.findMany({ where: { id: { in: changed.splice(0, PAGE) } } });
    await shelve(platform, library, rows);
  }
  library.horizon = BigInt(horizon);
  holder.library = library;
}

/** Reads what has changed. */
export function refreshLibrary(platform: Platform): Promise<void> {
  return holderOf(platform).refreshing(() => refresh(platform));
}

/** Sets the bar again on each shelf that has changed enough. */
export function calibrateLibrary(platform: Platform, signal?: AbortSignal): Promise<void> {
  const holder = holderOf(platform);
  return holder.calibrating(async () => {
    for (const { rule } of holder.library?.shelves.values() ?? [])
      if (rule.isStale() && !signal?.aborted) await rule.calibrate(signal);
  });
}
