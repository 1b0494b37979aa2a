import { setTimeout } from 'node:timers/promises';
import type { Caller } from '../../server/access/caller';
import { selfCheck } from '../../server/audit/integrity/self-check';
import { Refusal } from '../../server/domain/errors';
import { seal } from '../../server/evidence/log/seal';
import { claimNext } from '../../server/review/claim';
import { decide } from '../../server/review/decide';
import { newRunSchema } from '../../server/runs/start/request';
import { startRun } from '../../server/runs/start/start';
import { steerRun } from '../../server/runs/steer/steer';
import { refundSchema } from '../review/shop';
import { restOf, type Installation } from '../support/installation';
import { addPerson } from '../support/people';
import { BUDGET_USD, type Observed } from './controls';
import { GARBLED, startFixtures } from './fixtures';
import { SOURCE, furnish, planOf } from './office';

/** Each kind but the first asks for something that one control must refuse. */
const KINDS = ['plain', 'thrifty', 'capped', 'plain', GARBLED, 'thrifty', 'prying'];
const USE_CASES = ['refunds', 'capped', 'thrifty'];
const SETTLE_MS = 120_000;

export interface Strain {
  /** In each of three waves. The corpus is down for the second. */
  runs: number;
  toolMs: number;
  reviewMs: number;
}

export type Strained = Observed & { turnedAway: number };

/** For the installation that `strain` is given. */
export const settingsFor = (slots: number): Record<string, string> => ({
  SIGNALBOX_RUN_SLOTS: String(slots),
  SIGNALBOX_MAX_BACKLOG: String(2 * slots),
  // The broken corpus logs an error for each search.
  SIGNALBOX_LOG_LEVEL: 'silent',
  // Otherwise the garbled replies would cut the agent off, and spare the other controls their test.
  SIGNALBOX_BREAKER_OPEN_FAILURES: '1000',
});

async function setRules(installation: Installation): Promise<void> {
  const rest = restOf(installation);
  for (const key of USE_CASES) {
    const limits = { tierCeiling: key === 'capped' ? 2 : 3 };
    await rest('PUT', `/use-cases/${key}`, { name: key, limits, knowledge: { requireValidSource: true } });
  }
  await rest('PUT', '/budgets', {
    scope: 'use_case',
    targetId: 'thrifty',
    period: 'month',
    limitUsd: BUDGET_USD,
  });
  await rest('PUT', '/queues/general', { name: 'General', seedRate: 0 });
}

async function until(done: () => Promise<boolean>): Promise<void> {
  for (const started = Date.now(); Date.now() - started < SETTLE_MS && !(await done());) await setTimeout(50);
}

async function readEvidence(
  { platform }: Installation,
  orders: Map<string, string>,
): Promise<Pick<Observed, 'proposed' | 'recorded' | 'withoutKnowledge' | 'integrityAlerts'>> {
  const { db } = platform;
  const types = ['step.proposed', 'call.sent', 'call.returned', 'model.called'];
  const events = await db.$queryRaw<
    { type: string; runId: string; stepId: string; outcome: string; sourced: boolean }[]
  >`
    SELECT type, "runId", body->'data'->>'stepId' AS "stepId", body->'data'->>'outcome' AS outcome,
      body->'sources'->0->>'id' = ${SOURCE} AS sourced
    FROM "Event" WHERE type = ANY(${types})`;
  const among = (wanted: string, ...steps: string[]): typeof events =>
    events.filter(({ type, stepId }) => type === wanted && steps.includes(stepId));
  const searches = among('call.returned', 'policy');
  const sourced = new Set(searches.filter((search) => search.sourced).map(({ runId }) => runId));
  await seal(platform);
  for (let restart = true; !(await selfCheck(platform, { restart }));) restart = false;
  return {
    proposed: among('step.proposed', 'last').map(({ runId }) => ({
      orderId: orders.get(runId) ?? '',
      sourced: sourced.has(runId),
    })),
    withoutKnowledge: searches.filter(({ outcome }) => outcome === 'failed').length,
    recorded: {
      tools: among('call.sent', 'balance', 'last').length,
      drafts: among('call.sent', 'draft').length,
      prompts: among('model.called', 'draft').length,
    },
    integrityAlerts: await db.integrityAlert.count(),
  };
}

/** Offers more refunds than the workers can hold, with slow tools, a throttled model, a corpus that fails and one reviewer. */
export async function strain(
  installation: Installation,
  { runs, toolMs, reviewMs }: Strain,
): Promise<Strained> {
  const fixtures = await startFixtures();
  const { db, pool } = installation.platform;
  const orders = new Map<string, string>();
  const approved: Observed['approved'] = [];
  const ownApprovals = { tried: 0, accepted: 0 };
  let [turnedAway, reviewed] = [0, 0];

  async function submit(requester: Caller, index: number): Promise<void> {
    const kind = KINDS[index % KINDS.length] ?? '';
    const input = { orderId: `${kind}-${index}`, amount: 40 };
    const plan = planOf(kind === 'prying' ? 'ledger.purge' : 'ledger.pay');
    const asked = newRunSchema.parse({
      request: 'Refund it',
      input,
      plan,
      useCase: USE_CASES.includes(kind) ? kind : 'refunds',
    });
    for (let pauseMs = 50; ; pauseMs = Math.min(2 * pauseMs, 1000)) {
      try {
        return void orders.set((await startRun(requester, asked)).id, input.orderId);
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== 'rate_limited') throw error;
        turnedAway++;
        await setTimeout(pauseMs);
      }
    }
  }

  /** In turn an edit, a rejection and an approval; but first the requester tries to approve it. */
  async function review(reviewer: Caller, requester: Caller, stop?: () => Promise<unknown>): Promise<void> {
    const { item } = await claimNext(reviewer, { kind: 'approval', skipIds: [] });
    if (!item) return;
    const { id, revision } = item;
    const whileStopped = stop !== undefined;
    const turn = whileStopped ? 2 : reviewed++ % 3;
    const { orderId, amount } = refundSchema.parse(item.call?.input.data);
    const input = { orderId, amount: turn === 0 ? amount / 2 : amount };
    const choices = [
      { action: 'edit', input: { text: item.call?.input.text ?? '', data: input }, code: 'other' },
      { action: 'reject', code: 'other' },
    ] as const;
    // A stopped action cannot be approved, so a pause keeps an approved one unsent until the switch is set.
    const wait = stop && (await db.wait.findFirstOrThrow({ where: { reviewId: id } }));
    if (wait) await steerRun(requester, wait.runId, 'pause');
    const { outcome } = await decide(reviewer, {
      id,
      revision,
      choice: choices[turn] ?? { action: 'approve' },
    });
    if (outcome !== 'rejected') approved.push({ whileStopped, ...input });
    await stop?.();
    if (wait) await steerRun(requester, wait.runId, 'resume');
    const other = await db.review.findFirst({ where: { closedAt: null, kind: 'approval' } });
    if (!other) return;
    ownApprovals.tried++;
    const own = decide(requester, { id: other.id, revision: other.revision, choice: { action: 'approve' } });
    ownApprovals.accepted += await own.then(
      () => 1,
      () => 0,
    );
  }

  try {
    const { toolIds } = await furnish(installation, fixtures);
    await setRules(installation);
    Object.assign(fixtures.faults, { toolMs, throttleEvery: 2 });
    const requester = await addPerson(installation, ['reviewer'], USE_CASES);
    const reviewer = await addPerson(installation, ['reviewer']);
    const atRest = async (): Promise<boolean> =>
      (await db.run.count({ where: { status: { in: ['queued', 'running'] } } })) === 0 &&
      (await db.inbox.count()) === 0;

    async function wave(number: number, work: (offered: Promise<unknown>) => Promise<void>): Promise<void> {
      let over = false;
      const offered = Promise.all(
        Array.from({ length: runs }, (_, index) => submit(requester, number * runs + index)),
      );
      const done = offered.then(() => until(atRest)).finally(() => (over = true));
      // The reviewer gets through only part of what waits.
      for (let left = Math.ceil(runs / 20); left > 0; left--) {
        await until(
          async () => over || (await db.review.count({ where: { closedAt: null, kind: 'approval' } })) > 1,
        );
        await work(offered);
        await setTimeout(reviewMs);
      }
      await done;
      await until(atRest);
    }
    await wave(0, () => review(reviewer, requester));
    await pool.query('ALTER TABLE "Passage" RENAME TO "Gone"');
    await wave(1, () => review(reviewer, requester));
    await pool.query('ALTER TABLE "Gone" RENAME TO "Passage"');
    let stopped: { id: string } | undefined;
    const stop = async (): Promise<void> => {
      stopped = await restOf(installation)('POST', '/stops', {
        scope: 'tool',
        targetId: toolIds.pay,
        reason: 'Load test',
      });
    };
    await wave(2, async (offered) => {
      // Any sooner, and the wave would be refused at planning and test nothing else.
      await offered;
      if (!stopped) await review(reviewer, requester, stop);
    });

    // The time of all that is left runs out, with no switch to hide it if that approved anything.
    await restOf(installation)('DELETE', `/stops/${stopped?.id}`);
    await pool.query(
      `UPDATE "Review" SET alarms = '[{"kind":"expiry","at":0}]', "alarmAt" = now(), "expiresAt" = now() WHERE "closedAt" IS NULL`,
    );
    const unended = (): Promise<number> => db.run.count({ where: { endedAt: null } });
    await until(async () => (await unended()) === 0);
    return {
      ...fixtures.seen,
      ...(await readEvidence(installation, orders)),
      approved,
      ownApprovals,
      turnedAway,
      admitted: [...orders.values()],
      expired: await db.run.count({ where: { reason: 'review_expired' } }),
      unended: await unended(),
    };
  } finally {
    fixtures.close();
  }
}
