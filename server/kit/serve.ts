import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { AGENT_CARD_PATH } from '@a2a-js/sdk';
import type { Agent } from './agent';
import { agentHandler, type HandlerOptions } from './handler';
import { createMeter } from './meter';
import { keepPresent, type Presence, type Registration } from './presence';

export interface ServeOptions extends Partial<HandlerOptions> {
  /** By default `PORT`, or any free one. */
  port?: number;
  /** By default `HOST`, or 127.0.0.1. */
  host?: string;
  /** By default `SIGNALBOX_URL` and `SIGNALBOX_REGISTRATION_KEY`. Without a key, it only serves. */
  signalbox?: { url: string; key: string };
  heartbeatMs?: number;
}

export interface ServedAgent {
  url: string;
  cardUrl: string;
  /** Null while Signalbox has not been reached. */
  registration(): Registration | null;
  /** Leaves Signalbox, lets the calls under way finish, and stops. */
  close(): Promise<void>;
}

function signalboxOfEnvironment(): ServeOptions['signalbox'] {
  const { SIGNALBOX_URL: url, SIGNALBOX_REGISTRATION_KEY: key } = process.env;
  if (key && !url) throw new Error('SIGNALBOX_REGISTRATION_KEY is set, and SIGNALBOX_URL is not.');
  return key && url ? { url, key } : undefined;
}

/** Serves an agent over A2A, registers it and sends its heartbeats. */
export async function serveAgent(agent: Agent, options: ServeOptions = {}): Promise<ServedAgent> {
  const { env } = process;
  const { port = Number(env.PORT || 0), host = env.HOST || '127.0.0.1', heartbeatMs = 10_000 } = options;
  const { signalbox = signalboxOfEnvironment(), token = env.AGENT_TOKEN, onError = console.error } = options;
  const given = options.url ?? env.AGENT_URL;
  if (given && !URL.canParse(given)) throw new Error(`“${given}” is not an address.`);
  if (!given && ['0.0.0.0', '::'].includes(host))
    throw new Error('Set `url` or AGENT_URL to the address at which Signalbox reaches this instance.');

  const server = createServer();
  await once(server.listen(port, host), 'listening');
  const authority = `${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  // As Signalbox writes it, so that it is the audience of an identity token.
  const url = given ? new URL(given).href : `http://${authority}/`;
  const cardUrl = `${url.replace(/\/$/, '')}/${AGENT_CARD_PATH}`;
  const meter = createMeter();
  const stop = (): Promise<void> => new Promise((resolve) => server.close(() => resolve()));
  let presence: Presence | undefined;
  try {
    server.on('request', agentHandler(agent, { ...options, url, token, onError }, meter));
    presence = signalbox && (await keepPresent({ ...signalbox, cardUrl, heartbeatMs, onError }, meter));
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    url,
    cardUrl,
    registration: () => presence?.registration() ?? null,
    async close() {
      await presence?.leave();
      await meter.idle();
      await stop();
    },
  };
}
