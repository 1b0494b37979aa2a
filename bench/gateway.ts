import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { host } from './gateway/host';
import { closedLoop, median, quantile, rounded, type Round } from './support/load';
import { peerPath } from './support/peers';
import { spawnNode } from './support/processes';

const IN_FLIGHT = 32;
const ROUNDS = 5;
const SECONDS = 3;
/** Signalbox seals and sums its events once a second, which must not fall into another's round. */
const PAUSE_MS = 1200;

const SYSTEM_PROMPT =
  'You are the support assistant of an online shop. Answer in a friendly and brief way, in the language of the customer. Use only the facts that you are given, and say so when you do not know. Never promise a refund, a discount or a delivery date that the order record does not show. If the customer is upset, acknowledge it once and move on to what can be done. End with the next step, and who takes it.';

interface Side {
  round(inFlight: number, seconds: number): Promise<Round>;
  calls: number;
}

/** Every request differs, and has an address for the guardrails to take out and put back. */
function sideOf(url: string, model: string, headers: Record<string, string>, expected: string): Side {
  const side = {
    calls: 0,
    // A server may close a connection that sat idle through the others' rounds just as it is used again.
    round(inFlight: number, seconds: number) {
      const pool = new Pool(new URL(url).origin, { connections: inFlight });
      return closedLoop(() => side.ask(pool), inFlight, seconds).finally(() => pool.close());
    },
    async ask(pool: Pool) {
      const content = `Hello, I placed order ${++side.calls} last week and have heard nothing since. Could you tell me where it is, and send the tracking link to dana.reyes@example.com? It is a present, so I need it by Friday.`;
      const messages = [
        { role: 'system', content: SYSTEM_PROMPT },
        { role: 'user', content },
      ];
      const { statusCode, body } = await pool.request({
        method: 'POST',
        path: '/v1/chat/completions',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify({ model, messages, max_tokens: 200 }),
      });
      const text = await body.text();
      if (statusCode !== 200 || !text.includes(expected))
        throw new Error(`${url} answered ${statusCode}: ${text}`);
    },
  };
  return side;
}

type Figures = Record<'calls/s' | 'p50 ms' | 'p99 ms' | 'CPU ms each', number>;

async function interleave<Name extends string>(
  sides: Record<Name, Side>,
  inFlight: number,
  seconds: number,
): Promise<Record<Name, Figures>> {
  const rounds = Object.entries<Side>(sides).map(([name, side]) => ({ name, side, done: [] as Round[] }));
  // The first round only warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { side, done } of rounds) {
      const result = await side.round(inFlight, seconds);
      if (round > 0) done.push(result);
      await sleep(PAUSE_MS);
    }
  }
  const figuresOf = (done: Round[]): Figures => {
    const middle = (of: (round: Round) => number): number => rounded(median(done.map(of)));
    return {
      'calls/s': Math.round(middle(({ perSecond }) => perSecond)),
      'p50 ms': middle(({ latenciesMs }) => median(latenciesMs)),
      'p99 ms': middle(({ latenciesMs }) => quantile(latenciesMs, 0.99)),
      'CPU ms each': middle(({ cpuMsEach }) => cpuMsEach),
    };
  };
  return Object.fromEntries(rounds.map(({ name, done }) => [name, figuresOf(done)])) as Record<Name, Figures>;
}

/** A gateway that skipped its books would be quick too. */
async function checkBooks(url: string, key: string, calls: number): Promise<void> {
  const reply = await fetch(`${url}/api/v1/costs`, { headers: { authorization: `Bearer ${key}` } });
  const { totals } = (await reply.json()) as { totals: { calls: number; meteredUsd: number } };
  if (totals.calls !== calls || !totals.meteredUsd)
    throw new Error(`Signalbox answered ${calls} calls, and its evidence has ${totals.calls}.`);
}

export default async function gateway([mode, baseUrl = '']: string[]): Promise<void> {
  if (mode === 'host') return host(baseUrl);
  const peer = peerPath('portkey.js');
  const children = [spawnNode(['bench/gateway/upstream.js'], {}, /^http/)];
  const launch = (args: string[]): Promise<string> => {
    const child = spawnNode(args, { NODE_ENV: 'production' }, /^http/);
    children.push(child);
    return child.ready;
  };
  try {
    const upstream = (await children[0]?.ready) ?? '';
    const [url = '', key = ''] = (
      await launch(['scripts/measure.js', 'bench', 'gateway', 'host', upstream])
    ).split(' ');
    const portkeyHeaders = {
      authorization: 'Bearer upstream-key',
      'x-portkey-provider': 'openai',
      'x-portkey-custom-host': upstream,
    };
    const Signalbox = sideOf(
      url,
      'fast-classification',
      { authorization: `Bearer ${key}` },
      'link to dana.reyes@',
    );
    const Portkey = sideOf(
      await launch([peer, '--headless']),
      'gpt-4o-mini',
      portkeyHeaders,
      'tracking link',
    );
    const Direct = sideOf(upstream, 'gpt-4o-mini', {}, 'tracking link');

    const loaded = await interleave({ Signalbox, Portkey }, IN_FLIGHT, SECONDS);
    const alone = await interleave({ Signalbox, Portkey, Direct }, 1, 1);
    await checkBooks(url, key, Signalbox.calls);

    const database = process.env.DATABASE_URL ? 'PostgreSQL' : 'embedded';
    console.log(`${IN_FLIGHT} in flight (${database})`);
    console.table(loaded);
    console.log('1 in flight');
    console.table(alone);
    const throughputRatio = rounded(loaded.Signalbox['calls/s'] / loaded.Portkey['calls/s']);
    const addedP50Ms = rounded(alone.Signalbox['p50 ms'] - alone.Direct['p50 ms']);
    console.log(JSON.stringify({ throughputRatio, addedP50Ms, database, loaded, alone }));
  } finally {
    await Promise.all(children.map((child) => child.stop()));
  }
}
