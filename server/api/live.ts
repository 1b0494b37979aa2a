import { isDeepStrictEqual } from 'node:util';
import type { Request, Response } from 'express';
import { maySeeRun } from '../access/visibility';
import { LIVE_HEARTBEAT_MS, parseRunHint, type LiveUpdate } from '../domain/live';
import { can } from '../domain/roles';
import type { Platform } from '../platform/platform';
import { authenticate } from './authenticate';
import { whileAllowed } from './recheck';

/** Hints are gathered for this long, so that a busy installation does not flood a tab. */
const GATHER_MS = 60;

/**
 * One stream for each tab. It carries no state, only what to fetch again, so a client that reconnects
 * and refetches can neither miss nor repeat anything.
 */
export async function streamLive(platform: Platform, request: Request, response: Response): Promise<void> {
  let { principal } = await authenticate(platform, request);
  if (response.destroyed) return;
  const runIds = new Set<string>();
  const topics = new Set<LiveUpdate['topics'][number]>();
  let gathering: NodeJS.Timeout | undefined;

  function send(): void {
    gathering = undefined;
    const update: LiveUpdate = { runIds: [...runIds], topics: [...topics] };
    runIds.clear();
    topics.clear();
    response.write(`data: ${JSON.stringify(update)}\n\n`);
  }
  function note<T>(changes: Set<T>, change: T): void {
    changes.add(change);
    gathering ??= setTimeout(send, GATHER_MS);
  }

  const { bus } = platform;
  const subscriptions = [
    bus.subscribe('run_changed', (hint) => {
      const run = parseRunHint(hint);
      if (maySeeRun(principal, run)) note(runIds, run.id);
    }),
    bus.subscribe('reviews', () => {
      if (can(principal, 'reviews.decide') || can(principal, 'reviews.oversee')) note(topics, 'reviews');
    }),
    bus.subscribe('notices', (recipientId) => {
      if (recipientId === principal.id) note(topics, 'notices');
    }),
    bus.subscribe('registry', () => note(topics, 'registry')),
    bus.subscribe('policy', () => note(topics, 'policy')),
  ];
  const heartbeat = setInterval(send, LIVE_HEARTBEAT_MS);
  async function identifyAgain(): Promise<void> {
    const before = principal;
    ({ principal } = await authenticate(platform, request));
    if (!isDeepStrictEqual(before, principal)) note(topics, 'policy');
  }
  whileAllowed(platform, response, identifyAgain, { principalId: principal.id });
  response.once('close', () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    clearInterval(heartbeat);
    clearTimeout(gathering);
  });

  response.writeHead(200, {
    'content-type': 'text/event-stream',
    'cache-control': 'no-store',
    'x-accel-buffering': 'no',
  });
  send();
}
