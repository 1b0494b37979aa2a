import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command, type CommandTx } from '../../access/command';
import { principalNames } from '../../access/principals';
import type { BoundaryKey } from '../../domain/boundary';
import { Refusal, notFound } from '../../domain/errors';
import type { PayloadRef } from '../../domain/event';
import { plainText } from '../../domain/json';
import { stopSchema, stopScopeSchema, type StopScope } from '../../domain/stop-switch';
import { storePayload } from '../../evidence/payloads';
import type { Db } from '../../platform/database';
import type { StopSwitch } from '../../platform/generated/client';
import { lockName } from '../../platform/transaction';
import { tellBoundary } from '../boundaries';
import { aimSchema, checkAim } from './targets';

const MOST_LIFTED = 50;
const PATH = '/operations?tab=containment';

/** Whose boundary each switch is on, and what setting it does. */
const SWITCHES: Record<StopScope, [BoundaryKey, string]> = {
  everything: ['orchestration', 'stopped everything'],
  agent: ['orchestration', 'stopped an agent'],
  capability: ['orchestration', 'stopped a skill'],
  use_case: ['orchestration', 'stopped a use case'],
  tool: ['tools', 'disabled a tool'],
  route: ['gateway', 'stopped a model route'],
  pin: ['gateway', 'pinned a model route'],
  source: ['knowledge', 'withdrew a source'],
  divert: ['review', 'diverted a use case'],
};

const reasonSchema = plainText(500).min(1);
export const newStopSchema = aimSchema.extend({ reason: reasonSchema });
export const liftSchema = z.object({ id: z.uuid(), reason: reasonSchema.optional() });

export const stopSummarySchema = stopSchema.extend({
  id: z.string(),
  /** What it is aimed at, as that was called when it was set. */
  name: z.string(),
  reason: z.string(),
  setBy: z.string(),
  createdAt: z.string(),
  liftedAt: z.string().nullable(),
  liftedBy: z.string().nullable(),
  liftedFor: z.string().nullable(),
});
type StopSummary = z.infer<typeof stopSummarySchema>;

/** Seals a reason into the evidence. */
async function payloadsOf(tx: CommandTx, text: string | undefined): Promise<Record<string, PayloadRef>> {
  if (!text) return {};
  return {
    reason: await storePayload(
      tx,
      { text },
      { retention: 'action', caseId: null, runId: null, subjects: [] },
    ),
  };
}

export async function setStop(
  caller: Caller,
  { reason, ...aim }: z.infer<typeof newStopSchema>,
): Promise<{ id: string }> {
  demand(caller, 'stops.manage');
  const { principal } = caller;
  const { scope, targetId = null } = aim;
  const name = await checkAim(caller.platform, aim);
  return command(caller, 'stops.manage', async (tx) => {
    await lockName(tx, 'stops');
    // With two on one target, whoever lifted one would believe the target to be free.
    if (await tx.db.stopSwitch.findFirst({ where: { scope, targetId, liftedAt: null } }))
      throw new Refusal('conflict', 'Such a switch is already in force. To change it, lift it first.');
    const { id } = await tx.db.stopSwitch.create({
      data: { name, reason, authorId: principal.id, createdAt: tx.now, ...aim },
    });
    tx.hint('policy');
    const [boundary, did] = SWITCHES[scope];
    await tellBoundary(
      tx,
      boundary,
      { owners: ['runtimeOwnerId', 'decisionOwnerId'], exceptId: principal.id },
      { kind: 'switch', text: `${principal.name} ${did}${targetId ? `: ${name}` : ''}.`, path: PATH },
    );
    const draft = { type: 'stop.set', data: aim, payloads: await payloadsOf(tx, reason) };
    return { result: { id }, event: await tx.record(`stop:${id}`, draft) };
  });
}

export function liftStop(
  caller: Caller,
  { id, reason }: z.infer<typeof liftSchema>,
): Promise<{ id: string }> {
  const { principal } = caller;
  return command(caller, 'stops.manage', async (tx) => {
    const [stop] = await tx.db.stopSwitch.updateManyAndReturn({
      where: { id, liftedAt: null },
      data: { liftedAt: tx.now, liftedById: principal.id, liftedFor: reason },
    });
    if (!stop) throw notFound('stop switch');
    tx.hint('policy');
    await tellBoundary(
      tx,
      SWITCHES[stopScopeSchema.parse(stop.scope)][0],
      { owners: ['runtimeOwnerId', 'decisionOwnerId', 'evidenceOwnerId'], exceptId: principal.id },
      { kind: 'switch', text: `${principal.name} lifted a switch: ${stop.name}.`, path: PATH },
    );
    const data = { scope: stop.scope, targetId: stop.targetId };
    const draft = { type: 'stop.lifted', data, payloads: await payloadsOf(tx, reason) };
    return { result: { id }, event: await tx.record(`stop:${id}`, draft) };
  });
}

async function summarise(db: Db, rows: StopSwitch[]): Promise<StopSummary[]> {
  const names = await principalNames(
    db,
    rows.flatMap(({ authorId, liftedById }) => [authorId, liftedById ?? authorId]),
  );
  return rows.map((row) =>
    stopSummarySchema.parse({
      ...row,
      setBy: names.get(row.authorId) ?? 'Someone unknown',
      createdAt: row.createdAt.toISOString(),
      liftedAt: row.liftedAt?.toISOString() ?? null,
      liftedBy: names.get(row.liftedById ?? '') ?? null,
    }),
  );
}

export async function listStops(caller: Caller): Promise<StopSummary[]> {
  demand(caller, 'stops.manage');
  const { db } = caller.platform;
  return summarise(db, await db.stopSwitch.findMany({ where: { liftedAt: null }, orderBy: { id: 'desc' } }));
}

/** The latest that were lifted. The evidence has them all. */
export async function listLifted(caller: Caller): Promise<StopSummary[]> {
  demand(caller, 'stops.manage');
  const { db } = caller.platform;
  const where = { liftedAt: { not: null } };
  return summarise(
    db,
    await db.stopSwitch.findMany({ where, orderBy: { liftedAt: 'desc' }, take: MOST_LIFTED }),
  );
}
