import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import type { Download } from '../../domain/download';
import { notFound } from '../../domain/errors';
import { epochSchema } from '../../domain/evidence/epoch';
import { restoreSchema, type LostAction, type Restore } from '../../domain/restore';
import { toCsv } from '../../platform/csv';
import type { Db } from '../../platform/database';
import { dispatchHold } from '../../platform/dispatch-hold';
import type { Restore as RestoreRow } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { outsideOf } from '../integrity/outside';
import { findingsSchema, type Findings } from './findings';
import { isUnreleased } from './release';

const ACTIONS_SHOWN = 100;

export const restoreStatusSchema = z.object({
  stopped: z.boolean(),
  /** The database went back in time under the process that answered. */
  mustRestart: z.boolean(),
  /** The last one. */
  restore: restoreSchema.nullable(),
});
export type RestoreStatus = z.infer<typeof restoreStatusSchema>;

/** For everyone, so that a requester knows why their run does not move. */
export async function dispatchStatus(caller: Caller): Promise<{ stopped: boolean }> {
  demand(caller, 'self.manage');
  return { stopped: dispatchHold(caller.platform).rewound || (await isUnreleased(caller.platform.db)) };
}

const lastRestore = (db: Db): Promise<RestoreRow | null> => db.restore.findFirst({ orderBy: { id: 'desc' } });

async function named(db: Db, actions: LostAction[]): Promise<Restore['lostActions']> {
  const agents = await db.agent.findMany({
    where: { id: { in: [...new Set(actions.map(({ agentId }) => agentId))] } },
    select: { id: true, name: true },
  });
  const names = new Map(agents.map(({ id, name }) => [id, name]));
  return actions.map((action) => ({
    ...action,
    agentName: names.get(action.agentId) ?? 'An agent registered since',
  }));
}

function counted({ changes }: Findings, wanted: Findings['changes'][number]['outcome']): Restore['toRedo'] {
  const counts = new Map<string, number>();
  for (const { what, outcome } of changes)
    if (outcome === wanted) counts.set(what, (counts.get(what) ?? 0) + 1);
  return [...counts].map(([what, count]) => ({ what, count }));
}

async function describe(platform: Platform, row: RestoreRow): Promise<Restore> {
  const findings = findingsSchema.parse(row.findings ?? {});
  const { changes, lostActions, raisedAccounts, ...figures } = findings;
  const releaser =
    row.releaserId && (await principalNames(platform.db, [row.releaserId])).get(row.releaserId);
  return {
    ...figures,
    foundAt: row.createdAt.toISOString(),
    backupAt: row.backupAt?.toISOString() ?? null,
    epoch: epochSchema.nullable().parse(row.epoch),
    folder: outsideOf(platform).folder,
    appliedAgain: [
      ...counted(findings, 'applied'),
      ...(raisedAccounts.length > 0
        ? [{ what: 'Budgets charged with lost spend', count: raisedAccounts.length }]
        : []),
    ],
    toRedo: [
      ...counted(findings, 'failed').map(({ what, count }) => ({
        what: `${what}: failed, see the server log`,
        count,
      })),
      ...counted(findings, 'to_redo'),
    ],
    lostActionCount: lostActions.length,
    lostActions: await named(platform.db, lostActions.slice(-ACTIONS_SHOWN).reverse()),
    released: row.releasedAt && {
      at: row.releasedAt.toISOString(),
      by: releaser ?? 'Signalbox',
      reason: row.reason ?? 'The database was empty.',
    },
  };
}

export async function restoreStatus(caller: Caller): Promise<RestoreStatus> {
  demand(caller, 'stops.manage');
  const { platform } = caller;
  const row = await lastRestore(platform.db);
  return {
    ...(await dispatchStatus(caller)),
    mustRestart: dispatchHold(platform).rewound,
    restore: row && (await describe(platform, row)),
  };
}

export async function exportLostActions(caller: Caller): Promise<Download> {
  demand(caller, 'stops.manage');
  const { db } = caller.platform;
  const row = await lastRestore(db);
  if (!row) throw notFound('restore');
  const actions = await named(db, findingsSchema.parse(row.findings ?? {}).lostActions);
  return {
    fileName: 'signalbox-lost-actions.csv',
    body: toCsv([
      [
        'Sent at',
        'Agent',
        'Skill',
        'Tier',
        'Message id',
        'Run',
        'Run is in the database',
        'Had an Idempotency-Key',
      ],
      ...actions.map((one) => [
        one.at,
        one.agentName,
        one.skill,
        one.tier,
        one.messageId,
        one.runId,
        one.runKept ? 'yes' : 'no',
        one.keyed ? 'yes' : 'no',
      ]),
    ]),
  };
}
