import { taskStateToJSON, type ListTasksRequest, type ListTasksResponse, type Task } from '@a2a-js/sdk';
import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { Refusal } from '../../domain/errors';
import { isDelegate } from '../../runs/children';
import { getRun } from '../../runs/get';
import { listRuns, runQuerySchema } from '../../runs/list';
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
  const caseId = contextId || undefined;
  if (!z.uuid().optional().safeParse(caseId).success)
    return { tasks: [], nextPageToken: '', pageSize, totalSize: 0 };
  const filter = { principalId: caller.principal.id, caseId, limit: pageSize };
  const page = await listRuns(
    caller,
    parseInput(runQuerySchema, { ...filter, cursor: pageToken || undefined }),
  );
  const total = page.total ?? (await listRuns(caller, { ...filter, limit: 1 })).total;
  const tasks: Task[] = [];
  for (const { id } of page.items) {
    const task = taskOfRun(await getRun(caller, id));
    tasks.push(includeArtifacts ? task : { ...task, artifacts: [] });
  }
  return { tasks, nextPageToken: page.nextCursor ?? '', pageSize, totalSize: total?.count ?? 0 };
}
