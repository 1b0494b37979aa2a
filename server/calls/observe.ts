import type { Span } from '@opentelemetry/api';
import { toUsd } from '../domain/money';
import { perPlatform } from '../platform/platform';
import { OTHER, counter, firstSubjects, histogram } from '../platform/telemetry/metrics';
import { markFailed, traced, type SpanPlan } from '../platform/telemetry/trace';
import type { Call, CallResult } from './call';
import type { RunContext } from './context';
import type { Sending } from './send';

const AGENT = ['agent', 'agent_id'];

const metricsOf = perPlatform((platform) => ({
  hasSeries: firstSubjects(),
  calls: counter(platform, 'calls_total', 'Calls of steps that have ended.', [...AGENT, 'outcome']),
  seconds: histogram(platform, 'call_duration_seconds', 'From sending a call to its result.', AGENT),
  cost: counter(platform, 'call_cost_usd_total', 'What agents and tools charged for calls.', AGENT),
}));

export function countCall({ platform, registry, dry }: RunContext, call: Call, result: CallResult): void {
  if (dry) return;
  const { hasSeries, calls, seconds, cost } = metricsOf(platform);
  const name = registry.byId.get(call.capabilityId)?.agentName;
  const labels =
    name && hasSeries(call.agentId + name)
      ? { agent: name, agent_id: call.agentId }
      : { agent: OTHER, agent_id: OTHER };
  calls.inc({ outcome: result.outcome === 'failed' ? result.reason : result.outcome, ...labels });
  seconds.observe(labels, result.latencyMs / 1000);
  if (result.costMicros > 0) cost.inc(labels, toUsd(result.costMicros));
}

/** A step's id is left out: whoever writes a plan chooses it, and may put anything there. */
function planOf({ registry }: RunContext, { flight: { call, task, seq } }: Sending): SpanPlan {
  const { agentName, key, tool } = registry.byId.get(call.capabilityId) ?? {};
  const operation = tool ? 'call_tool' : task ? 'poll_agent' : 'invoke_agent';
  return {
    name: `${operation} ${(tool ? key : agentName) ?? call.agentId}`,
    kind: 'client',
    attributes: {
      'gen_ai.operation.name': tool ? undefined : 'invoke_agent',
      'gen_ai.agent.id': call.agentId,
      'gen_ai.agent.name': agentName,
      'gen_ai.agent.version': call.version,
      'signalbox.skill': key,
      'signalbox.call.event': seq,
      'signalbox.call.attempt': call.attempt,
      'signalbox.call.tier': call.tier,
    },
  };
}

function note(span: Span, result: CallResult | null): void {
  span.setAttribute('signalbox.call.outcome', result?.outcome ?? 'working');
  if (result) span.setAttribute('signalbox.cost.usd', toUsd(result.costMicros));
  if (result?.outcome === 'failed') markFailed(span, result.reason);
}

export function traceCall(
  run: RunContext,
  sending: Sending,
  send: (run: RunContext, sending: Sending) => Promise<CallResult | null>,
): Promise<CallResult | null> {
  return traced(
    run.platform,
    () => planOf(run, sending),
    () => send(run, sending),
    note,
  );
}
