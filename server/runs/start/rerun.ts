import { loadPrincipal } from '../../access/principals';
import { requestSchema } from '../../domain/plan';
import { readPayload } from '../../evidence/payloads';
import { RERUN_QUEUE, type RerunJob } from '../../platform/jobs';
import type { Platform } from '../../platform/platform';
import { afterRun } from './follow-up';
import { runStateSchema } from '../machine/state';
import { predatesRestore } from './predates-restore';
import { submit } from './start';

/** Runs a referred request again for its requester, inside the same limits, on the agent that a reviewer chose. */
async function rerun(platform: Platform, { runId, agentId, reviewId }: RerunJob): Promise<void> {
  const { db, keys } = platform;
  const run = await db.run.findUniqueOrThrow({ where: { id: runId } });
  const principal = await loadPrincipal(db, run.principalId);
  const request = await readPayload(db, keys, run.requestId, requestSchema);
  if (!principal || !request) return;
  const state = runStateSchema.parse(run.state);
  await submit(
    { platform, principal },
    {
      ...request,
      agentId,
      workflow: undefined,
      workflowKey: undefined,
      previewed: undefined,
      rerun: undefined,
    },
    {
      origin: run.origin,
      useCase: run.useCaseKey,
      limits: state.envelope,
      restored: await predatesRestore(db, runId),
      idempotencyKey: `rerun ${reviewId}`,
      after: afterRun(run, state),
    },
  );
}

export async function startReruns(platform: Platform): Promise<void> {
  await platform.jobs.work<RerunJob>(RERUN_QUEUE, { pollingIntervalSeconds: 1 }, async (jobs) => {
    for (const { data } of jobs) await rerun(platform, data);
  });
  platform.closers.add(() => platform.jobs.offWork(RERUN_QUEUE));
}
