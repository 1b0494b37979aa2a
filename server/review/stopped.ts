import type { ReviewKind } from '../domain/review';
import { isStopped, stopOn, type Stop } from '../domain/stop-switch';
import type { Snapshot } from './snapshot';

const WAYS_ON = 'It can be approved once an operator lifts the switch, or rejected now.';

/**
 * Why an approval would be spent on an action that is not sent. It reads only what the item shows, so a
 * seed gets the same answer as the item that it stands in for.
 */
export function stopProblem(
  stops: readonly Stop[],
  kind: ReviewKind,
  { call, envelope }: Snapshot,
): string | null {
  if (!call || (kind !== 'approval' && kind !== 'widen')) return null;
  const askerStopped = envelope.callerAgentIds?.some((id) => stopOn(stops, 'agent', id));
  if (askerStopped || isStopped(stops, call.capability, envelope.useCaseKey))
    return `A stop switch forbids “${call.capability.name}” for now. ${WAYS_ON}`;
  const source = call.basis
    .flatMap(({ result }) => result.sources ?? [])
    .find(({ id }) => stopOn(stops, 'source', id));
  if (source) return `This rests on the source “${source.id}”, which a stop switch has withdrawn. ${WAYS_ON}`;
  return stopOn(stops, 'divert', envelope.useCaseKey)
    ? `A stop switch diverts this kind of work to people, so no agent would take the action. ${WAYS_ON}`
    : null;
}
