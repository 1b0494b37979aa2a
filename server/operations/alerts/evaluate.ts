import { METRICS, WINDOWS, formatReading, type AlertRule, type MetricKey } from '../../domain/alert-rule';
import { boundaryKeySchema } from '../../domain/boundary';
import { MINUTE_MS } from '../../domain/durations';
import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import { appendIn } from '../../evidence/append';
import { retractNotices } from '../../notices/notify';
import type { Alert } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { lockName, transaction, type Tx } from '../../platform/transaction';
import { tellBoundary } from '../boundaries';
import { lastMinutes } from '../signals/totals';
import { namesOf } from '../subjects';
import { GAUGES, type Reading } from './readings';
import { readRules } from './rules';

/** A figure that hovers round its threshold is one alert, not many. */
const CLEAR_FOR_MS = 5 * MINUTE_MS;
const ESCALATE_AFTER_MS = 15 * MINUTE_MS;
/** One cause can take down every agent. The rest are raised in later passes. */
const MOST_RAISED = 20;

export const alertStream = (id: string): string => `alert:${id}`;
export const alertPath = (id: string): string => `/alerts?id=${id}`;

interface Breach {
  metric: MetricKey;
  subjectId: string;
  text: string;
  value: number;
}

/** It leaves the installation, so it holds names and figures only. */
async function describe(
  platform: Platform,
  rule: AlertRule,
  { subjectId, value, count, detail }: Reading,
): Promise<string> {
  const { label, per, unit, over } = METRICS[rule.metric];
  const name =
    per && ((await namesOf(platform, per)).get(subjectId) ?? (subjectId || 'Callers other than agents'));
  const sample = over
    ? `, with ${count.toLocaleString('en-US')} ${over} in the last ${WINDOWS[rule.windowMinutes]}`
    : '';
  const threshold = `The threshold is ${formatReading(rule.threshold, unit)}.`;
  return [name && `${name}.`, `${label}: ${formatReading(value, unit)}${sample}.`, detail, threshold]
    .filter(Boolean)
    .join(' ');
}

async function findBreaches(platform: Platform, now: number): Promise<Breach[]> {
  const rules = await readRules(platform.db);
  const readings = new Map<string, Reading[]>();
  const breaches: Breach[] = [];
  for (const rule of rules.filter(({ enabled }) => enabled)) {
    const { metric, windowMinutes, threshold } = rule;
    const name = `${metric} ${windowMinutes}`;
    const read = readings.get(name) ?? (await GAUGES[metric](platform, lastMinutes(now, windowMinutes)));
    readings.set(name, read);
    const exceptions = rules.flatMap((other) => (other.metric === metric && other.subjectId) || []);
    const minCount = METRICS[metric].over ? rule.minCount : 0;
    const covered = ({ subjectId }: Reading): boolean =>
      rule.subjectId ? subjectId === rule.subjectId : !exceptions.includes(subjectId);
    for (const reading of read.filter(covered)) {
      const { subjectId, value, count } = reading;
      if (value < threshold || count < minCount) continue;
      if (breaches.some((known) => known.metric === metric && known.subjectId === subjectId)) continue;
      breaches.push({ metric, subjectId, value, text: await describe(platform, rule, reading) });
    }
  }
  return breaches;
}

function record(tx: Tx, { id, metric, subjectId }: Alert, type: string, value?: number): Promise<unknown> {
  return appendIn(tx, alertStream(id), { type, data: { key: metric, subjectId, value } }, actorOf(SYSTEM));
}

async function raise(tx: Tx, { value, ...breach }: Breach, now: Date): Promise<void> {
  const { boundary, per } = METRICS[breach.metric];
  const alert = await tx.db.alert.create({ data: { boundary, raisedAt: now, seenAt: now, ...breach } });
  await record(tx, alert, 'alert.raised', value);
  await tellBoundary(
    tx,
    boundary,
    {
      owners: boundary === 'evidence' ? ['runtimeOwnerId', 'evidenceOwnerId'] : ['runtimeOwnerId'],
      otherwise: ['operator', 'admin'],
    },
    {
      kind: 'alert',
      text: alert.text,
      path: alertPath(alert.id),
      ...(per === 'queue' && { queueKey: breach.subjectId }),
    },
  );
}

async function follow(tx: Tx, alert: Alert, breach: Breach | undefined, now: Date): Promise<void> {
  const where = { id: alert.id };
  if (!breach) {
    if (now.getTime() - alert.seenAt.getTime() < CLEAR_FOR_MS) return;
    await tx.db.alert.update({ where, data: { resolvedAt: now } });
    await record(tx, alert, 'alert.resolved');
    return retractNotices(tx, alertPath(alert.id));
  }
  const ignored =
    !alert.acknowledgedAt &&
    !alert.escalatedAt &&
    now.getTime() - alert.raisedAt.getTime() >= ESCALATE_AFTER_MS;
  await tx.db.alert.update({
    where,
    data: { seenAt: now, text: breach.text, escalatedAt: ignored ? now : undefined },
  });
  if (!ignored) return;
  await record(tx, alert, 'alert.escalated', breach.value);
  await tellBoundary(
    tx,
    boundaryKeySchema.parse(alert.boundary),
    { owners: ['decisionOwnerId'], otherwise: ['admin'] },
    { kind: 'alert', text: `Nobody has acknowledged this alert. ${breach.text}`, path: alertPath(alert.id) },
  );
}

/** Raises, escalates and resolves alerts. Any number of processes may do so at once. */
export async function evaluateAlerts(platform: Platform, now = Date.now()): Promise<void> {
  const breaches = await findBreaches(platform, now);
  const where = { resolvedAt: null };
  if (breaches.length === 0 && !(await platform.db.alert.findFirst({ where }))) return;
  await transaction(platform, async (tx) => {
    await lockName(tx, 'alerts');
    const open = await tx.db.alert.findMany({ where });
    const isOf = (alert: Alert, { metric, subjectId }: Breach): boolean =>
      alert.metric === metric && alert.subjectId === subjectId;
    for (const alert of open) {
      const breach = breaches.find((one) => isOf(alert, one));
      await follow(tx, alert, breach, new Date(now));
    }
    const fresh = breaches.filter((breach) => !open.some((alert) => isOf(alert, breach)));
    for (const breach of fresh.slice(0, MOST_RAISED)) await raise(tx, breach, new Date(now));
  });
}
