import { sha256 } from '../evidence/digest';

/** A UUID that is the same on every attempt. It begins with the run's time, so the journal's index grows at one end. */
export function callKey(runId: string, stepId: string, turn: number): string {
  const hex = sha256(`${runId} ${stepId} ${turn}`);
  return `${runId.slice(0, 15)}${hex.slice(0, 3)}-8${hex.slice(3, 6)}-${hex.slice(6, 18)}`;
}
