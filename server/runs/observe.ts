import { toUsd } from '../domain/money';
import { perPlatform, type Platform } from '../platform/platform';
import { OTHER, SECONDS, counter, firstSubjects, histogram } from '../platform/telemetry/metrics';
import {
  currentScope,
  inSpan,
  markFailed,
  parseTraceparent,
  traceparentOf,
  traced,
  type SpanPlan,
} from '../platform/telemetry/trace';
import type { Claim, Lease } from './claim';
import { statusOf } from './machine/read';
import type { RunState } from './machine/state';

const metricsOf = perPlatform((platform) => ({
  hasSeries: firstSubjects(),
  ended: counter(platform, 'runs_total', 'Runs that have ended.', ['use_case', 'state', 'reason']),
  seconds: histogram(
    platform,
    'run_active_seconds',
    'How long runs took, less waits for people and workers.',
    ['use_case'],
    [...SECONDS, 1800],
  ),
  cost: counter(platform, 'run_cost_usd_total', 'What runs had spent when they ended.', ['use_case']),
}));

/**
 * The span that all of a run's work hangs from. It ends at once, since a run may wait for days and go on in
 * another process, and the run keeps its traceparent.
 */
export function traceNewRun({ startSpan }: Platform, runId: string, useCaseKey: string): string | undefined {
  if (!startSpan) return undefined;
  const attributes = { 'signalbox.use_case': useCaseKey };
  return inSpan(startSpan, { name: 'start run', kind: 'producer', runId, attributes }, (span) => {
    span.end();
    return traceparentOf(span);
  });
}

function planOf(claim: Claim): SpanPlan {
  const plan = { name: 'drive run', kind: 'consumer', runId: claim.id, attributes: {} } as const;
  try {
    return { parent: parseTraceparent(claim.open().state.trace), ...plan };
  } catch {
    // The driver reports a run that cannot be read.
    return { parent: null, ...plan };
  }
}

export function traceStretch<T>(platform: Platform, claim: Claim, stretch: () => Promise<T>): Promise<T> {
  return traced(platform, () => planOf(claim), stretch);
}

/** Called once the state is committed, when a run has ended or begun to wait. */
export function noteRest(platform: Platform, { id: runId, dry, parentId }: Lease, state: RunState): void {
  const { end, envelope, spentMicros, activeMs } = state;
  const status = statusOf(state);
  const span = currentScope()?.span;
  span?.setAttributes({
    'signalbox.run.status': status,
    'signalbox.run.reason': end?.reason,
    'signalbox.cost.usd': toUsd(spentMicros),
  });
  if (!end || dry) return;
  if (span && status === 'failed') markFailed(span, end.reason);
  platform.log[status === 'failed' ? 'warn' : 'debug']({ runId, status, reason: end.reason }, 'A run ended');

  const { hasSeries, ended, seconds, cost } = metricsOf(platform);
  const labels = { use_case: hasSeries(envelope.useCaseKey) ? envelope.useCaseKey : OTHER };
  ended.inc({ state: status, reason: end.reason, ...labels });
  seconds.observe(labels, activeMs / 1000);
  // What a child spends is charged to its parent.
  if (spentMicros > 0 && !parentId) cost.inc(labels, toUsd(spentMicros));
}
