import { labelOf } from '../../domain/fields';
import { formatUsd, toUsd } from '../../domain/money';
import type { RunEvent } from './facts';

const isGatewayEvent = ({ type }: RunEvent): boolean => type.startsWith('model.') || type.startsWith('tool.');

/**
 * Model and tool calls are on streams of their own. Each goes by its time, but always after the call that it was
 * made for and before that call's return, whatever the clocks of two processes say.
 */
export function withModelCallsInPlace(events: RunEvent[]): RunEvent[] {
  const placed = events.filter((event) => !isGatewayEvent(event));
  for (const call of events.filter(isGatewayEvent).sort((a, b) => a.at.localeCompare(b.at))) {
    const cause = call.parents[0]?.seq ?? 1;
    const next = placed.findIndex(
      (event) =>
        !isGatewayEvent(event) &&
        event.seq > cause &&
        (event.at > call.at ||
          (event.type === 'call.returned'
            ? event.parents[0]?.seq === cause
            : event.type.startsWith('plan.'))),
    );
    placed.splice(next < 0 ? placed.length : next, 0, call);
  }
  return placed;
}

const ENDINGS: Record<string, string> = {
  succeeded: 'answered',
  upstream_timeout: 'did not answer in time',
  cancelled: 'was hung up on',
  interrupted: 'was cut off',
  invalid_request: 'refused the request',
};
const REFUSALS: Record<string, string> = {
  prompt_injection: 'the messages look like prompt injection',
  rate_limited: 'a rate limit has been reached',
};

function guarded({ guardrails }: RunEvent['data']): string[] {
  const counted = (verb: string, counts: Record<string, number> = {}): string => {
    const kinds = Object.entries(counts).map(([kind, count]) => `${labelOf(kind).toLowerCase()} ×${count}`);
    return kinds.length > 0 ? `${verb}: ${kinds.join(', ')}.` : '';
  };
  return [
    counted('Kept from the model', guardrails?.redacted),
    counted('Masked in the reply', guardrails?.masked),
    guardrails?.injection.length ? 'The messages showed signs of prompt injection.' : '',
  ];
}

export function modelCalled({ data }: RunEvent): string[] {
  const {
    model,
    route,
    routeVersion,
    template,
    outcome = '',
    tokens = 0,
    meteredMicros = 0,
    cappedAt,
  } = data;
  return [
    `The model ${model} ${ENDINGS[outcome] ?? 'failed'} on the route “${route}”, version ${routeVersion}${template ? `, for the prompt ${template}` : ''}.`,
    data.fallback ? 'It stood in for a model that failed.' : '',
    data.downgraded ? 'A dearer model could not be afforded.' : '',
    data.escalated ? 'It was asked because a cheaper model’s answer failed its check.' : '',
    data.fault ? 'Its answer failed the route’s check.' : '',
    cappedAt ? `The budget capped its reply at ${cappedAt} tokens.` : '',
    tokens > 0
      ? `${tokens.toLocaleString('en-US')} tokens, ${formatUsd(toUsd(meteredMicros))} (${data.basis === 'assumed' ? 'at an assumed price' : data.basis}).`
      : '',
    ...guarded(data),
  ];
}

export function modelRefused({ data: { route, code = '', budgetId } }: RunEvent): string[] {
  const budget = `${budgetId ? 'a shared budget' : 'the run’s budget'} does not cover it`;
  return [`A model call on the route “${route}” was refused: ${REFUSALS[code] ?? budget}.`];
}
