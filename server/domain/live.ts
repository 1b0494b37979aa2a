/** One message of `GET /api/live`: what has changed, so that the console can ask again. */
export interface LiveUpdate {
  runIds: string[];
  topics: ('reviews' | 'notices' | 'registry' | 'policy')[];
}

/** The server sends at least this often, so that silence means a lost connection. */
export const LIVE_HEARTBEAT_MS = 10_000;

export interface RunOwners {
  id: string;
  teamId: string;
  principalId: string;
}

/** A `run_changed` hint says who may see the run, so that it can be filtered without a query. */
export function runHint({ id, teamId, principalId }: RunOwners): string {
  return `${id} ${teamId} ${principalId}`;
}

export function parseRunHint(hint: string): RunOwners {
  const [id = '', teamId = '', principalId = ''] = hint.split(' ');
  return { id, teamId, principalId };
}
