import { taskStateToJSON, type ListTasksRequest, type ListTasksResponse, type Task } from '@a2a-js/sdk';
import type { Caller } from '../../access/caller';
import { Refusal } from '../../domain/errors';
import { caseOfKey } from '../../runs/start/case-key';
import { isDelegate } from '../../runs/children';
import { getRun } from '../../runs/read/get';
import { listRuns, runQuerySchema } from '../../runs/read/list';
import { parseInput } from '../errors';
import { taskOfRun } from './task';

/** The caller's own runs, the newest first. */
export async function listTasks(caller: Caller, query: ListTasksRequest): Promise<ListTasksResponse> {
  const { contextId, status, statusTimestampAfter, pageSize = 50, pageToken, includeArtifacts } = query;
  // It acts as the requester, whose other runs are none of its business.
  if (isDelegate(caller)) throw new Refusal('forbidden', 'A step token cannot list tasks.');
  if (status || statusTimestampAfter)
    throw new Refusal(
      'invalid',
      `Tasks are filtered by contextId only, not by ${status ? taskStateToJSON(status) : 'time'}.`,
    );
  const caseId = contextId ? await caseOfKey(caller, contextId) : undefined;
  const filter = { principalId: caller.principal.id, caseId, limit: pageSize };
  const page = await listRuns(
    caller,
    parseInput(runQuerySchema, { ...filter, cursor: pageToken || undefined }),
  );
  const total = page.total ?? (await listRuns(caller, { ...filter, limit: 1 })).total;
  const tasks: Task[] = [];
  for (const { id } of page.items) {
    const run = await getRun(caller, id);
    tasks.push(await taskOfRun(caller, includeArtifacts ? run : { ...run, answer: null }));
  }
  return { tasks, nextPageToken: page.nextCursor ?? '', pageSize, totalSize: total?.count ?? 0 };
}
