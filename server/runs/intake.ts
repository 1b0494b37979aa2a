import { backlogView } from '../platform/backlog';
import { RUN_QUEUE, type RunJob } from '../platform/jobs';
import type { Platform } from '../platform/platform';

export interface FetchedJob {
  id: string;
  runId: string;
}

/**
 * Fetches up to `room` jobs, by priority and then by age. While several teams have runs waiting, the teams
 * that already hold an even share of this worker's slots (`held`) go last.
 */
export async function fetchFairly(
  platform: Platform,
  room: number,
  held: () => Map<string, number>,
): Promise<FetchedJob[]> {
  const { jobs, config } = platform;
  const fetch = async (batchSize: number, ignoreGroups?: string[]): Promise<FetchedJob[]> =>
    (await jobs.fetch<RunJob>(RUN_QUEUE, { batchSize, ignoreGroups })).map(({ id, data }) => ({
      id,
      runId: data.runId,
    }));

  const teams = [...(await backlogView(platform)).byTeam.keys()];
  if (teams.length < 2) return fetch(room);
  const holding = held();
  const share = Math.ceil(config.runSlots / teams.length);
  const fetched: FetchedJob[] = [];
  const neediest = teams.toSorted((a, b) => (holding.get(a) ?? 0) - (holding.get(b) ?? 0));
  for (const team of neediest) {
    const owed = Math.min(share - (holding.get(team) ?? 0), room - fetched.length);
    if (owed > 0)
      fetched.push(
        ...(await fetch(
          owed,
          teams.filter((other) => other !== team),
        )),
      );
  }
  return fetched.length < room ? [...fetched, ...(await fetch(room - fetched.length))] : fetched;
}
