import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { on, once } from 'node:events';
import { pathToFileURL } from 'node:url';
import pg from 'pg';
import { sendMessage } from '../../server/a2a/client';
import type { Workflow } from '../../server/domain/plan';
import { loadConfig } from '../../server/platform/config';
import type { Platform } from '../../server/platform/platform';
import type { Installation } from '../support/installation';
import { closedLoop, type Round } from '../support/load';
import { peerPath } from '../support/peers';
import { REQUEST } from './runners';

/** Times one round of one side. */
export type Side = (inFlight: number, seconds: number) => Promise<Round>;

interface Order {
  databaseUrl: string | undefined;
  poolSize: number;
  plan: Workflow;
  origin: string;
  inFlight: number;
  seconds: number;
}

interface Peer {
  langGraphRunner(
    pool: pg.Pool,
    steps: Workflow['steps'],
    call: (skillId: string, text: string) => Promise<string>,
  ): Promise<(request: string) => Promise<void>>;
}

/** The peer reaches the same responders through Signalbox's own A2A client, with a pool of the same size. */
async function peerRunner({
  databaseUrl,
  poolSize,
  plan,
  origin,
}: Order): Promise<(request: string) => Promise<void>> {
  const peer = (await import(pathToFileURL(peerPath('langgraph.js')).href)) as Peer;
  const pool = new pg.Pool({ connectionString: databaseUrl, max: poolSize });
  // The client reads nothing else of a platform.
  const platform = { config: loadConfig({ SIGNALBOX_ALLOWED_NETWORKS: '127.0.0.0/8' }) } as Platform;
  return peer.langGraphRunner(pool, plan.steps, async (skillId, text) => {
    const endpoint = { url: `${origin}/${skillId}`, transport: 'JSONRPC', protocolVersion: '1.0' } as const;
    const outgoing = { messageId: randomUUID(), skillId, text, data: null, blocking: true };
    return (await sendMessage(platform, endpoint, outgoing, new AbortController().signal)).text;
  });
}

export async function servePeer(): Promise<void> {
  let run: ((request: string) => Promise<void>) | undefined;
  const orders = on(process, 'message') as AsyncIterable<[Order]>;
  process.send?.('ready');
  for await (const [order] of orders) {
    const runner = (run ??= await peerRunner(order));
    process.send?.(await closedLoop(() => runner(REQUEST), order.inFlight, order.seconds));
  }
}

/** LangGraph turns on async hooks, which slow every promise in a process. So it gets one of its own. */
export async function peerSide(
  { platform, settings }: Installation,
  plan: Workflow,
  origin: string,
): Promise<Side> {
  const child = fork('scripts/measure.js', ['bench', 'orchestration', 'peer'], {
    env: { ...process.env, LANGSMITH_TRACING: 'false' },
  });
  const failed = new AbortController();
  child.once('exit', () => failed.abort(new Error('The LangGraph process exited.')));
  platform.closers.add(() => child.kill());
  await once(child, 'message', { signal: failed.signal });
  return async (inFlight, seconds) => {
    const order: Order = {
      databaseUrl: settings.DATABASE_URL,
      poolSize: platform.pool.options.max,
      plan,
      origin,
      inFlight,
      seconds,
    };
    child.send(order);
    const [round] = (await once(child, 'message', { signal: failed.signal })) as [Round];
    return round;
  };
}
