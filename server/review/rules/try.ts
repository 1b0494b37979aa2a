import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { canonicalJson, sha256 } from '../../evidence/digest';
import { latestRelease } from '../../policy/configuration';
import { REVIEW_RULES, readRules } from './configuration';
import { demandReadable, keyedRulesSchema } from './manage';
import { route, type Route } from './route';
import { callsOf } from './past-calls';

const PAGE = 100;
const MOST_CHANGES = 50;

export const trialSchema = keyedRulesSchema.extend({
  /** How many of the use case's latest finished runs to try the rules on. */
  runs: z.int().min(1).max(2000).default(500),
});

const fateSchema = z.object({
  fate: z.enum(['review', 'cleared', 'passes']),
  rule: z.string().nullable(),
  queue: z.string().nullable(),
  approvers: z.int().nullable(),
  priority: z.string().nullable(),
});
const totalsSchema = z.object({ review: z.int(), cleared: z.int(), passes: z.int() });

/** It names runs and skills, and never shows arguments. */
export const trialResultSchema = z.object({
  runs: z.int(),
  calls: z.int(),
  /** Under the rules that are saved now, and under the ones being tried. */
  before: totalsSchema,
  after: totalsSchema,
  rules: z.array(z.object({ name: z.string(), matched: z.int(), errors: z.int() })),
  /** Calls that these rules would clear, but that a reviewer rejected or edited. */
  clearedButFaulted: z.int(),
  changed: z.int(),
  /** The newest of the calls that would fare differently. */
  changes: z.array(
    z.object({
      runId: z.string(),
      at: z.string(),
      skillName: z.string(),
      before: fateSchema,
      after: fateSchema,
    }),
  ),
});
type TrialResult = z.infer<typeof trialResultSchema>;

function fateOf({
  review,
  clearedBy,
  failedRule,
  rule,
  queue,
  approvers,
  priority,
}: Route): z.infer<typeof fateSchema> {
  return review
    ? { fate: 'review', rule: failedRule ?? rule, queue, approvers, priority }
    : {
        fate: clearedBy ? 'cleared' : 'passes',
        rule: clearedBy,
        queue: null,
        approvers: null,
        priority: null,
      };
}

/** What unsaved rules would have done with the calls of past runs. It changes nothing. */
export async function tryRules(
  caller: Caller,
  { useCaseKey, rules, runs: most }: z.infer<typeof trialSchema>,
): Promise<TrialResult> {
  demand(caller, 'policy.manage');
  demandReadable(rules);
  const { platform } = caller;
  // A rule is a question about arguments that the asker may not read, so asking leaves a trace.
  await command(caller, 'policy.manage', async (tx) => ({
    result: null,
    event: await tx.record(`${REVIEW_RULES.name}:${useCaseKey}`, {
      type: 'rules.tried',
      data: { digest: sha256(canonicalJson(rules)) },
    }),
  }));
  const saved = await readRules(platform.db, useCaseKey, await latestRelease(platform.db));
  const runs = await platform.db.run.findMany({
    // The arguments of a run that still waits would tell a seed from it.
    where: { useCaseKey, endedAt: { not: null } },
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    select: { id: true, principalId: true },
    take: most,
  });

  const none = { review: 0, cleared: 0, passes: 0 };
  const tally = [...rules.routing, ...rules.eligibility].map(({ name }) => ({ name, matched: 0, errors: 0 }));
  const result: TrialResult = {
    runs: runs.length,
    calls: 0,
    before: { ...none },
    after: { ...none },
    rules: tally,
    clearedButFaulted: 0,
    changed: 0,
    changes: [],
  };
  for (let start = 0; start < runs.length; start += PAGE) {
    for (const call of await callsOf(platform, runs.slice(start, start + PAGE))) {
      const routed = route(rules, call);
      const [before, after] = [fateOf(route(saved, call)), fateOf(routed)];
      result.calls++;
      result.before[before.fate]++;
      result.after[after.fate]++;
      for (const rule of tally) {
        if (rule.name === routed.failedRule) rule.errors++;
        else if (rule.name === routed.rule || rule.name === routed.clearedBy) rule.matched++;
      }
      if (call.faulted && after.fate !== 'review') result.clearedButFaulted++;
      if (canonicalJson({ ...before, rule: null }) === canonicalJson({ ...after, rule: null })) continue;
      if (result.changed++ < MOST_CHANGES)
        result.changes.push({ runId: call.runId, at: call.at, skillName: call.skillName, before, after });
    }
    await setImmediate();
  }
  return result;
}
