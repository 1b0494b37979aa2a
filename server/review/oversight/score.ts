import { z } from 'zod';
import type { CommandTx } from '../../access/command';
import { principalStream } from '../../access/principals';
import type { Flag } from '../../domain/review';
import { notify } from '../../notices/notify';
import type { Review } from '../../platform/generated/client';
import { lockName } from '../../platform/transaction';
import { queueOf, type Queues } from '../queues/configuration';
import { idsOf, leadsOf, loadStaff } from '../people/staff';
import { FRESH_TEST, isConclusive, observe, testSchema } from './flag-test';

/** One test over faulty seeds, and one over sound ones. */
const testsSchema = z.object({
  rubber_stamp: testSchema.default(FRESH_TEST),
  rejects_everything: testSchema.default(FRESH_TEST),
});

/** Adds a decided seed to a reviewer's record, and flags them once the evidence is enough. */
export async function scoreSeed(
  tx: CommandTx,
  queues: Queues,
  { seed, personId, faulty, correct }: { seed: Review; personId: string; faulty: boolean; correct: boolean },
): Promise<void> {
  await lockName(tx, principalStream(personId));
  const before = await tx.db.reviewer.findUnique({ where: { personId } });
  const flag: Flag = faulty ? 'rubber_stamp' : 'rejects_everything';
  const tests = testsSchema.parse(before?.tests ?? {});
  tests[flag] = observe(tests[flag], correct);
  // Approving faults is the graver of the two, so it takes the other's place and never yields its own.
  const raised = isConclusive(tests[flag]) && before?.flag !== flag && before?.flag !== 'rubber_stamp';
  const needsSecond = raised && faulty && queueOf(queues, seed.queueKey).body.secondApproverWhenFlagged;
  const change = { tests, ...(raised && { flag, flaggedAt: tx.now }), ...(needsSecond && { needsSecond }) };
  await tx.db.reviewer.upsert({
    where: { personId },
    create: { personId, skills: [], ...change },
    update: change,
  });
  if (!raised) return;

  await tx.record(principalStream(personId), {
    type: 'reviewer.flagged',
    data: { flag, needsSecond, ...tests[flag] },
  });
  const leads = idsOf(leadsOf(await loadStaff(tx.db), queues, seed)).filter((id) => id !== personId);
  await notify(tx, leads, {
    kind: 'flag',
    text: 'A reviewer was flagged on the evidence of seeds.',
    path: '/oversight',
  });
}
