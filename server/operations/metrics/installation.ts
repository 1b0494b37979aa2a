import { hostname } from 'node:os';
import { readCheckpoint } from '../../evidence/log/tree';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { MOST_SUBJECTS, OTHER } from '../../platform/telemetry/metrics';
import { readProcesses } from '../health/processes';
import { readJobs, readQueueHealth } from '../health/waiting';
import { reading, type Reading, type Series } from './reading';

const UNFINISHED = ['queued', 'running', 'waiting_review', 'waiting_input'];

/** From the journal, so that it counts a long task that no worker is waiting on. */
async function openCalls(db: Db): Promise<Series[]> {
  const rows = await db.$queryRaw<{ id: string; name: string; count: number }[]>`
    SELECT a.id, a.name, open.count FROM (
      SELECT c."agentId", count(*)::int FROM "Run" r,
        LATERAL (SELECT "agentId" FROM "Call" WHERE "runId" = r.id AND outcome = 'sent' OFFSET 0) c
      WHERE r.status = 'running' GROUP BY 1
    ) open JOIN "Agent" a ON a.id = open."agentId" ORDER BY open.count DESC`;
  return rows.map(({ id, name, count }, rank) => [
    rank < MOST_SUBJECTS ? { agent: name, agent_id: id } : { agent: OTHER, agent_id: OTHER },
    count,
  ]);
}

async function unfinishedRuns(db: Db): Promise<Series[]> {
  const rows = await db.run.groupBy({ by: ['status'], where: { endedAt: null }, _count: true });
  return UNFINISHED.map((status) => [{ status }, rows.find((row) => row.status === status)?._count ?? 0]);
}

async function instances(db: Db): Promise<Series[]> {
  const where = { version: { status: { not: 'retired' as const } } };
  const rows = await db.instance.groupBy({ by: ['state'], where, _count: true });
  return rows.map(({ state, _count }) => [{ state }, _count]);
}

async function followers(db: Db): Promise<Series[]> {
  const rows = await db.$queryRaw<{ name: string; behind: number }[]>`
    SELECT name, greatest(0, (SELECT max(id) FROM "Event") + 1 - (position->>'next')::bigint)::float8 AS behind
    FROM "EventCursor" WHERE name IN ('sealer', 'journal')`;
  return rows.map(({ name, behind }) => [{ follower: name }, behind]);
}

/** How long the oldest event that is not sealed has waited. A checkpoint's age would include idle time. */
async function sealLag(db: Db): Promise<number> {
  const [oldest] = await db.$queryRaw<{ seconds: number }[]>`
    SELECT greatest(0, extract(epoch FROM now() - at))::float8 AS seconds FROM "Event"
    WHERE id >= coalesce((SELECT (position->>'next')::bigint FROM "EventCursor" WHERE name = 'sealer'), 1)
    ORDER BY id LIMIT 1`;
  return oldest?.seconds ?? 0;
}

/**
 * The gauges that describe the whole installation. Only the oldest live process reports them, so a sum
 * over processes counts each once, and the database is asked once however many there are.
 */
export async function readInstallation(platform: Platform): Promise<Reading[]> {
  const { db } = platform;
  const live = (await readProcesses(db)).filter(({ lost }) => !lost);
  if (live[0]?.host !== hostname() || live[0].pid !== process.pid) return [];

  const jobs = await readJobs(db);
  const queues = await readQueueHealth(platform);
  const byQueue = (figure: 'open' | 'overdue'): Series[] =>
    queues.map((queue) => [{ queue: queue.key }, queue[figure]]);
  const signedAt = (await readCheckpoint(db))?.time;
  return [
    reading('workers', 'Processes that drive runs.', live.filter(({ slots }) => slots !== null).length),
    reading('backlog_runs', 'Runs that are due and wait for a worker.', jobs.backlog),
    reading('backlog_wait_seconds', 'The longest wait for a worker.', jobs.longestWaitSeconds),
    reading('dead_letters', 'Work that kept failing and waits for an operator.', jobs.deadLetters),
    reading('unfinished_runs', 'Runs that have not ended.', await unfinishedRuns(db)),
    reading('open_calls', 'Calls that have been sent and have no result yet.', await openCalls(db)),
    reading('agent_instances', 'Instances of agents, by the state of their breaker.', await instances(db)),
    reading('reviews_open', 'Reviews that wait for a person.', byQueue('open')),
    reading('reviews_overdue', 'Open reviews that are past their time.', byQueue('overdue')),
    reading('seal_lag_seconds', 'The age of the oldest event that is not sealed.', await sealLag(db)),
    reading('events_behind', 'Events that the sealer and the journal have yet to read.', await followers(db)),
    reading(
      'checkpoint_timestamp_seconds',
      'When the log was last signed.',
      signedAt ? Date.parse(signedAt) / 1000 : [],
    ),
    reading(
      'integrity_alerts',
      'Failed self-checks of the evidence that nobody has acknowledged.',
      await db.integrityAlert.count({ where: { acknowledgedAt: null } }),
    ),
  ];
}
