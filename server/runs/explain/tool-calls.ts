import { formatUsd, toUsd } from '../../domain/money';
import { describeReason } from '../../domain/run-status';
import { listOf } from '../../domain/words';
import type { RunEvent } from './facts';
import type { Names } from './sentences';

function tool({ data }: RunEvent, names: Names): string {
  const capability = names.capability(data.capabilityId);
  return capability
    ? `the tool “${capability.name}” (${capability.agentName}, version ${capability.version})`
    : 'a tool that it is not entitled to';
}

const asker = ({ data }: RunEvent, names: Names): string => `The agent of ${names.step(data.stepId)}`;

function called(event: RunEvent, names: Names): string[] {
  const { outcome, status, reason, latencyMs, meteredMicros } = event.data;
  const cited = event.sources.map(({ id, date }) => (date ? `${id} (${date})` : id));
  return [
    `${asker(event, names)} called ${tool(event, names)}.`,
    outcome === 'succeeded'
      ? `It ${status === 'not_found' ? 'found nothing' : 'answered'} in ${latencyMs} ms.`
      : '',
    outcome === 'interrupted' ? 'Its answer was not waited for.' : '',
    reason ? describeReason(reason) : '',
    cited.length > 0 ? `It cited ${listOf(cited)}.` : '',
    meteredMicros ? `Cost ${formatUsd(toUsd(meteredMicros))}.` : '',
  ];
}

/** What the agent of a step did at the tool gateway. */
export const TOOL_SENTENCES: Record<string, (event: RunEvent, names: Names) => string[]> = {
  'tool.called': called,
  'tool.asked': (event, names) => [
    `${asker(event, names)} ${event.data.waits ? 'proposed a call of' : 'called'} ${tool(event, names)}.`,
    `The tier ${event.data.tier} call ${event.data.waits ? 'waits for a person in' : 'is'} a run of its own.`,
  ],
  'tool.refused': (event, names) => [
    `${asker(event, names)} was refused ${tool(event, names)}.`,
    event.data.capabilityId && event.data.reason ? describeReason(event.data.reason) : '',
  ],
};
