import type { RunEvent } from './facts';

function differenceOf({ data }: RunEvent, { data: before }: RunEvent): RunEvent['again'] {
  if (before.outcome === 'input_required') return 'reply';
  if (before.capabilityId !== data.capabilityId) return 'other_agent';
  return before.instanceId === data.instanceId ? 'same_instance' : 'other_instance';
}

/** Marks each further call of a step with how it differs from the last, which no one event says. Oldest first. */
export function withRepeatsMarked(events: RunEvent[]): RunEvent[] {
  const latest = new Map<string, RunEvent>();
  return events.map((event) => {
    const { type, runId, data } = event;
    if (type !== 'call.sent' && type !== 'call.returned') return event;
    const step = `${runId} ${data.stepId}`;
    const before = latest.get(step);
    latest.set(step, event);
    return type === 'call.sent' && before ? { ...event, again: differenceOf(event, before) } : event;
  });
}
