import { demand, type Caller } from '../../access/caller';
import { mayReadContent, maySeeRun } from '../../access/visibility';
import { notFound } from '../../domain/errors';
import type { Principal } from '../../domain/principal';
import type { Db } from '../../platform/database';
import type { Run } from '../../platform/generated/client';
import { lookup } from '../../platform/lookup';
import { sealedFor } from '../../review/seeds/sealed';
import { runStateSchema, type RunState } from '../machine/state';

export type FoundRun = Omit<Run, 'state'> & { state: RunState };

const runOf = lookup(
  ({ db }, ids) => db.run.findMany({ where: { id: { in: ids } } }),
  ({ id }) => id,
);

/** A run that exists for the caller. Inside a command, pass its transaction. */
export async function findRun(caller: Caller, id: string, db?: Db): Promise<FoundRun> {
  demand(caller, 'runs.read');
  const { platform, principal, parentRunId } = caller;
  const run = await (db ? db.run.findUnique({ where: { id } }) : runOf(platform, id.toLowerCase()));
  if (!run || run.retiredAt || !maySeeRun(principal, run) || (parentRunId && run.parentId !== parentRunId))
    throw notFound('run');
  return { ...run, state: runStateSchema.parse(run.state) };
}

type Owned = Pick<Run, 'id' | 'principalId' | 'status'>;

/** True while the viewer could decide an approval of this run, and so must judge it from the queue alone. */
export async function isSealed(db: Db, viewer: Principal, run: Owned): Promise<boolean> {
  const mayWait = run.status === 'waiting_review' || run.status === 'running';
  return mayWait && run.principalId !== viewer.id && (await sealedFor(db, viewer, run.id));
}

/** Why a viewer is not shown a run's words, or null when they are. */
export async function withheldFrom(
  db: Db,
  viewer: Principal,
  run: Owned,
): Promise<'no_grant' | 'under_review' | null> {
  if (!mayReadContent(viewer, run)) return 'no_grant';
  return (await isSealed(db, viewer, run)) ? 'under_review' : null;
}
