import { RUN_QUEUE } from './jobs';
import { perPlatform, type Platform } from './platform';
import { view } from './view';

/** Past this share of the greatest backlog allowed, the product starts to do less. */
const PRESSURE_SHARE = 0.1;
const FRESH_MS = 20;

/** The runs that are due and wait for a worker. Admission adds to it between readings. */
export interface Backlog {
  total: number;
  byTeam: Map<string, number>;
}

export const backlogView = view<Backlog>('policy', async ({ pool }) => {
  const { rows } = await pool.query<{ team: string; count: number }>({
    name: 'backlog',
    text: `SELECT group_id AS team, count(*)::int FROM pgboss.job
           WHERE name = '${RUN_QUEUE}' AND state < 'active' AND start_after <= now() GROUP BY group_id`,
  });
  return {
    total: rows.reduce((sum, { count }) => sum + count, 0),
    byTeam: new Map(rows.map(({ team, count }) => [team, count])),
  };
});

export async function isUnderPressure(platform: Platform): Promise<boolean> {
  return (await backlogView(platform)).total > platform.config.maxBacklog * PRESSURE_SHARE;
}

/** By team, the runs that this process is storing now. */
const arrivingAt = perPlatform(() => ({ total: 0, byTeam: new Map<string, number>() }));

function add(backlog: Backlog, teamId: string, count: number): void {
  backlog.total += count;
  backlog.byTeam.set(teamId, (backlog.byTeam.get(teamId) ?? 0) + count);
}

/** Runs `store` unless the backlog is full. Even then, a team with less than an even share of it gets in. */
export async function joinBacklog<T>(
  platform: Platform,
  teamId: string,
  store: () => Promise<T>,
): Promise<T | null> {
  const { maxBacklog } = platform.config;
  const arriving = arrivingAt(platform);
  function hasRoom({ total, byTeam }: Backlog): boolean {
    const own = (byTeam.get(teamId) ?? 0) + (arriving.byTeam.get(teamId) ?? 0);
    return total + arriving.total < maxBacklog || own < maxBacklog / new Set([...byTeam.keys(), teamId]).size;
  }
  let backlog = await backlogView(platform);
  // A reading only grows while workers take from the queue, so nobody is turned away on an old one.
  if (!hasRoom(backlog)) backlog = await backlogView(platform, Date.now() - FRESH_MS);
  if (!hasRoom(backlog)) return null;
  add(arriving, teamId, 1);
  try {
    return await store();
  } finally {
    add(arriving, teamId, -1);
    // A later reading has the run in it already.
    add(backlog, teamId, 1);
  }
}
