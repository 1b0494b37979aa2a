import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import {
  METRICS,
  METRIC_KEYS,
  alertRuleSchema,
  type AlertRule,
  type MetricKey,
} from '../../domain/alert-rule';
import { Refusal, notFound } from '../../domain/errors';
import type { Db } from '../../platform/database';
import { namesOf } from '../subjects';

export const ruleIdSchema = alertRuleSchema.pick({ metric: true, subjectId: true });
export const listedRuleSchema = alertRuleSchema.extend({
  subjectName: z.string().nullable(),
  /** Nobody has changed it. */
  isDefault: z.boolean(),
});

const ruleStream = (metric: MetricKey): string => `alert_rule:${metric}`;

/** Each metric's rule for every subject, and then its exceptions. */
export async function readRules(db: Db): Promise<(AlertRule & { isDefault: boolean })[]> {
  const rows = await db.alertRule.findMany({ orderBy: { subjectId: 'asc' } });
  return METRIC_KEYS.flatMap((metric) => {
    const saved = rows
      .filter((row) => row.metric === metric)
      .map((row) => ({ ...alertRuleSchema.parse(row), isDefault: false }));
    if (saved.some(({ subjectId }) => subjectId === '')) return saved;
    return [{ ...alertRuleSchema.parse({ metric, ...METRICS[metric] }), isDefault: true }, ...saved];
  });
}

export async function listRules(caller: Caller): Promise<z.infer<typeof listedRuleSchema>[]> {
  demand(caller, 'stops.manage');
  const { platform } = caller;
  return Promise.all(
    (await readRules(platform.db)).map(async (rule) => {
      const { per } = METRICS[rule.metric];
      const names = per && rule.subjectId ? await namesOf(platform, per) : null;
      return { ...rule, subjectName: names && (names.get(rule.subjectId) ?? rule.subjectId) };
    }),
  );
}

export async function saveRule(caller: Caller, rule: AlertRule): Promise<z.infer<typeof ruleIdSchema>> {
  demand(caller, 'stops.manage');
  const { per } = METRICS[rule.metric];
  if (rule.subjectId && !per)
    throw new Refusal('invalid', 'subjectId: this metric is of the whole installation.');
  if (rule.subjectId && per && !(await namesOf(caller.platform, per)).has(rule.subjectId))
    throw notFound(per.replace('_', ' '));
  return storeRule(caller, rule);
}

/** For a rule whose subject is known to exist. It reads no view, so it can join a transaction. */
export function storeRule(caller: Caller, rule: AlertRule): Promise<z.infer<typeof ruleIdSchema>> {
  const { metric, subjectId } = rule;
  if (METRICS[metric].unit === 'share' && rule.threshold > 1)
    throw new Refusal('invalid', 'threshold: this metric is a share, so it runs from 0 to 1.');
  return command(caller, 'stops.manage', async (tx) => {
    await tx.db.alertRule.upsert({
      where: { metric_subjectId: { metric, subjectId } },
      create: rule,
      update: rule,
    });
    return {
      result: { metric, subjectId },
      event: await tx.record(ruleStream(metric), { type: 'alert_rule.saved', data: rule }),
    };
  });
}

/** Removes an exception, or puts a metric's default back. */
export function resetRule(
  caller: Caller,
  id: z.infer<typeof ruleIdSchema>,
): Promise<z.infer<typeof ruleIdSchema>> {
  return command(caller, 'stops.manage', async (tx) => {
    if ((await tx.db.alertRule.deleteMany({ where: id })).count === 0) throw notFound('saved rule');
    return {
      result: id,
      event: await tx.record(ruleStream(id.metric), { type: 'alert_rule.reset', data: id }),
    };
  });
}
