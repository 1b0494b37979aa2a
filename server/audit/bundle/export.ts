import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { pagesOf } from '../../access/select-runs';
import { mayReadContent } from '../../access/visibility';
import type { Download } from '../../domain/download';
import { Refusal, notFound } from '../../domain/errors';
import { filterFields } from '../../domain/evidence/filter';
import { can } from '../../domain/roles';
import { seal } from '../../evidence/log/seal';
import { BrokenLog } from '../../evidence/log/tree';
import { Prisma } from '../../platform/generated/client';
import { sealedRuns } from '../../review/seeds/sealed';
import { findRun } from '../../runs/read/find';
import { indexRuns } from '../index-runs';
import { noteExport, recordable, today } from '../note-export';
import { boundsOf, countRuns, isPeriod, matching, within } from '../population';
import { activityStreams } from '../reports/activity';
import { retiredBy, retiredStream } from '../retention/retire';
import { demandUnsealed } from '../story/record';
import { inSmallHeap } from './small-heap';
import { writeBundle, type Order } from './write';

const PAGE = 100;
/** About what a zip's 4 GB for one file holds. */
const MAX_EVENTS = 3_000_000;
/** Content waits in memory until the events have gone. */
const MAX_RUNS_WITH_CONTENT = 10_000;
const EARLIER_EXPORTS = 20;
const PROGRESS_MS = 500;

const flag = z.stringbool('must be true or false').optional();

const optionsSchema = z.strictObject({
  content: flag,
  /** The size of an earlier checkpoint, to prove that the log only grew since. */
  since: z.coerce.number().int().min(0).optional(),
  /** Any new UUID, by which to ask how far the export is. */
  exportId: z.uuid().optional(),
});
type Options = z.infer<typeof optionsSchema>;

export const runExportSchema = optionsSchema.extend({ id: z.uuid() });
export const bundleExportSchema = optionsSchema.extend({ ...filterFields, administration: flag });

async function sealNow({ platform }: Caller): ReturnType<typeof seal> {
  await indexRuns(platform);
  return seal(platform).catch((error: unknown) => {
    if (error instanceof BrokenLog) throw new Refusal('conflict', `Nothing can be sealed. ${error.message}`);
    throw error;
  });
}

async function begin(
  caller: Caller,
  { content = false, since, exportId: id = randomUUID() }: Options,
  order: Omit<Order, 'cuts' | 'onProgress' | 'withContent'>,
): Promise<AsyncIterable<Uint8Array>> {
  const { db } = caller.platform;
  const principalId = caller.principal.id;
  const { checkpoint, runCount: runs } = order;
  const earlier = await db.evidenceExport.findMany({
    where: { principalId },
    orderBy: { createdAt: 'desc' },
    take: EARLIER_EXPORTS,
  });
  const { count } = await db.evidenceExport.createMany({
    data: { id, principalId, runs, logSize: checkpoint.size, createdAt: new Date() },
    skipDuplicates: true,
  });
  if (count === 0) throw new Refusal('conflict', 'That exportId has been used.');
  await noteExport(caller, {
    what: 'bundle',
    filter: recordable(order.filter),
    runs,
    content,
    logSize: checkpoint.size,
  });

  let toldAt = Date.now();
  async function onProgress(runsDone: number): Promise<void> {
    if (Date.now() - toldAt < PROGRESS_MS) return;
    toldAt = Date.now();
    await db.evidenceExport.update({ where: { id }, data: { runsDone } });
  }
  const cuts = [...earlier.map(({ logSize }) => Number(logSize)), since ?? 0];
  const chunks = writeBundle(caller, { ...order, cuts, onProgress, withContent: content });
  return runs > PAGE ? inSmallHeap(caller.platform, chunks) : chunks;
}

function demandContent(allowed: boolean, { content }: Options): void {
  if (content && !allowed) throw new Refusal('forbidden', 'You have not been given leave to read content.');
}

/** One run, for its requester or an auditor. */
export async function exportRun(
  caller: Caller,
  { id: asked, ...options }: z.infer<typeof runExportSchema>,
): Promise<Download> {
  const { principal } = caller;
  const run = await findRun(caller, asked);
  const { id } = run;
  if (run.principalId !== principal.id && !can(principal, 'evidence.export'))
    throw new Refusal('forbidden', 'Only the requester or an auditor may export a run.');
  demandContent(mayReadContent(principal, run), options);
  const checkpoint = await sealNow(caller);
  await demandUnsealed(caller, id);
  const order = { checkpoint, filter: { runId: id }, period: null, runs: [[id]], otherStreams: [] };
  return {
    fileName: `run-${id}.zip`,
    body: await begin(caller, options, { ...order, runCount: 1, withheldRuns: 0 }),
  };
}

/** Every run that the workspace lists for a filter, as the log stood when it was asked for. */
export async function exportBundle(
  caller: Caller,
  { content, since, exportId, administration, ...filter }: z.output<typeof bundleExportSchema>,
): Promise<Download> {
  demand(caller, 'evidence.export');
  const { platform, principal } = caller;
  const { db } = platform;
  demandContent(can(principal, 'content.read'), { content });
  if (administration && principal.auditScope)
    throw new Refusal('forbidden', 'Administrative events are outside a limited auditor’s scope.');
  const checkpoint = await sealNow(caller);
  const bounds = boundsOf(principal, filter);
  const period = { ...bounds, to: bounds.to && bounds.to < checkpoint.time ? bounds.to : checkpoint.time };

  const sealedIds = await sealedRuns(db, principal);
  // Even the number of such runs that cite a source would give a seed away.
  const found = matching(
    principal,
    { ...filter, to: period.to },
    filter.source === undefined ? [] : sealedIds,
    checkpoint.size,
  );
  const withheld = await countRuns(db, Prisma.sql`${found} AND r.id = ANY(${sealedIds}::uuid[])`, MAX_EVENTS);
  const where = Prisma.sql`${found} AND r.id <> ALL(${sealedIds}::uuid[])`;
  const { runs, events } = await countRuns(db, where, MAX_EVENTS);
  const whole = isPeriod(filter) && withheld.runs === 0;
  const retired = Prisma.sql`${within(period)} AND ${retiredBy(checkpoint.size)}`;
  async function* otherStreams(): AsyncIterable<string[]> {
    if (whole) for await (const ids of pagesOf(db, { where: retired }, PAGE)) yield ids.map(retiredStream);
    if (administration) yield* activityStreams(db, period);
  }
  if (runs === 0 && !administration && !(whole && (await countRuns(db, retired, 1)).runs > 0))
    throw new Refusal('not_found', 'No run matches, so there is nothing to export.');
  if (events >= MAX_EVENTS || (content && runs > MAX_RUNS_WITH_CONTENT)) {
    const limit = content ? '10,000 runs with their content' : '3 million events';
    throw new Refusal('too_large', `One bundle holds up to ${limit}. Export the period in parts.`);
  }
  const body = await begin(
    caller,
    { content, since, exportId },
    {
      checkpoint,
      filter: { ...filter, administration },
      runCount: runs,
      withheldRuns: withheld.runs,
      period: whole ? period : null,
      runs: pagesOf(db, { where }, PAGE),
      otherStreams: otherStreams(),
    },
  );
  return { fileName: `signalbox-evidence-${today()}.zip`, body };
}

export async function exportProgress(
  caller: Caller,
  id: string,
): Promise<{ runs: number; runsDone: number }> {
  const found = await caller.platform.db.evidenceExport.findUnique({
    where: { id, principalId: caller.principal.id },
  });
  if (!found) throw notFound('export');
  return found;
}
