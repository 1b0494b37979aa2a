import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../../../server/access/caller';
import type { Platform } from '../../../server/platform/platform';
import { startRun } from '../../../server/runs/start/start';
import type { Cast } from './cast';
import type { ExampleRequest } from './requests';

const ACTIVE = ['queued', 'planning', 'running'];
const POLL_MS = 100;

export interface Stage {
  platform: Platform;
  cast: Cast;
  /** Aborted at shutdown. */
  signal: AbortSignal;
}

export function requesterOf({ cast }: Stage, { team }: ExampleRequest, agoMs = 0): Caller {
  const caller = cast.requesters.get(team);
  if (!caller) throw new Error(`The example company has nobody in ${team}.`);
  return { ...caller, clockOffsetMs: agoMs };
}

/** Starts a real run, labelled as example data. A key that was used before finds its run instead. */
export async function play(
  stage: Stage,
  example: ExampleRequest,
  agoMs = 0,
  idempotencyKey?: string,
): Promise<string> {
  const { team, ...asked } = example;
  const { id } = await startRun(requesterOf(stage, example, agoMs), asked, {
    origin: 'example',
    idempotencyKey,
  });
  return id;
}

/** Resolves once none of these runs has a job: each has ended, or waits for a person. */
export async function settled({ platform, signal }: Stage, ids: string[]): Promise<void> {
  while (
    await platform.db.run.findFirst({
      where: { id: { in: ids }, jobId: { not: null } },
      select: { id: true },
    })
  ) {
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** The embedded database has one connection, so generated work waits while a person's run is under way. */
export async function giveWay({ platform, signal }: Stage): Promise<void> {
  const where = { status: { in: ACTIVE }, origin: { not: 'example' } };
  while (await platform.db.run.findFirst({ where, select: { id: true } }))
    await sleep(5 * POLL_MS, undefined, { signal });
  signal.throwIfAborted();
}
