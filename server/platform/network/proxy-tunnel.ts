import http from 'node:http';
import https from 'node:https';
import { isIP, isIPv6, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Environment } from '../config';
import { hostOf, portOf, proxyChoice, type Proxy } from './proxy';

const TIMEOUT_MS = 10_000;

/** Nothing has reached the target. The message is fit to show. */
export class ProxyFailure extends Error {
  override readonly name = 'ProxyFailure';
}

/** Asks the proxy for a connection to `host`, which is a name or an address. */
export function openTunnel(
  { url, headers }: Proxy,
  host: string,
  port: number,
  advice = '',
): Promise<Socket> {
  const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http).request(url, {
      path,
      method: 'CONNECT',
      headers: { host: path, ...headers },
      // Node would take the name for the proxy's certificate from the Host header.
      servername: isIP(hostOf(url)) ? '' : url.hostname,
      agent: false,
      timeout: TIMEOUT_MS,
    });
    request.on('connect', ({ statusCode = 0 }, socket) => {
      if (statusCode >= 200 && statusCode < 300) return resolve(socket.setTimeout(0).setNoDelay());
      socket.destroy();
      const more = statusCode === 407 ? ' It wants another user name or password.' : advice;
      reject(new ProxyFailure(`The proxy answered ${statusCode} when asked for ${path}.${more}`));
    });
    request.on('timeout', () => request.destroy(new Error('no answer in time')));
    request.on('error', (error: NodeJS.ErrnoException) =>
      reject(new ProxyFailure(`The proxy cannot be reached (${error.code ?? error.message}).`)),
    );
    request.end();
  });
}

/**
 * For a library that takes an agent of Node's own, and reaches an address that the operator set.
 * Undefined when that address needs no proxy.
 */
export function nodeAgentFor(environment: Environment, address: string): http.Agent | undefined {
  const target = new URL(address);
  const choose = proxyChoice(environment);
  if (!choose?.(target)) return undefined;
  const agent = new (target.protocol === 'https:' ? https : http).Agent({ keepAlive: true });
  const connect = agent.createConnection.bind(agent);
  agent.createConnection = (options, done) => {
    const host = options.host ?? '';
    const url = new URL(`${target.protocol}//${isIPv6(host) ? `[${host}]` : host}:${options.port}`);
    const proxy = choose(url);
    if (!proxy) return connect(options, done);
    const secured = (socket: Socket): Duplex =>
      url.protocol === 'https:' ? (connect(Object.assign({ socket }, options)) as Duplex) : socket;
    openTunnel(proxy, host, portOf(url))
      .then(secured)
      .then(
        (socket) => done?.(null, socket),
        (error: Error) => done?.(error, undefined as never),
      );
    return undefined;
  };
  return agent;
}
