import type { Request, Response } from 'express';
import type { Caller } from '../access/caller';
import { actingIn } from '../access/end-users';
import { hasEnded } from '../domain/run-status';
import type { Platform } from '../platform/platform';
import { followRun } from '../runs/read/follow';
import { authenticate } from './authenticate';
import { parseInput } from './errors';
import { byId } from './trpc';

export const RUN_EVENTS = {
  path: '/runs/{id}/events',
  summary:
    'Follow a run as server-sent events: `log` for each line of its explain log, `run` when its status changes, then `end`',
  contentType: 'text/event-stream',
  input: byId,
};

export async function streamRunEvents(
  platform: Platform,
  request: Request,
  response: Response,
): Promise<void> {
  const hangUp = new AbortController();
  response.once('close', () => hangUp.abort());
  await authenticate(platform, request);
  const { id } = parseInput(byId, request.params);
  const identify = async (): Promise<Caller> => actingIn(await authenticate(platform, request), id);
  const send = (event: string, data: object, eventId?: string): boolean =>
    response.write(`event: ${event}\n${eventId ? `id: ${eventId}\n` : ''}data: ${JSON.stringify(data)}\n\n`);

  let lastSeen = request.get('last-event-id');
  let told = '';
  for await (const { run, lines } of followRun(platform, identify, id, hangUp.signal)) {
    if (!response.headersSent)
      response.writeHead(200, { 'content-type': RUN_EVENTS.contentType, 'x-accel-buffering': 'no' });
    const unseen = lines.slice(lines.findIndex((line) => line.id === lastSeen) + 1);
    lastSeen = undefined;
    for (const line of unseen) send('log', line, line.id);
    const standing = [run.status, ...run.questions.map((question) => question.id)].join();
    if (standing !== told) send('run', run);
    // Keeps a proxy from closing a stream that is quiet.
    else if (unseen.length === 0) response.write(':\n\n');
    told = standing;
    if (hasEnded(run.status)) send('end', { status: run.status });
  }
  response.end();
}
