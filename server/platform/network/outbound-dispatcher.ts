import { isIP, type Socket } from 'node:net';
import { Agent, buildConnector, type Dispatcher } from 'undici';
import type { Environment } from '../config';
import { addressForProxy, guardedLookup, refusalOfLiteral, type Guard } from './outbound-address';
import { hostOf, portOf, proxyChoice, type Proxy } from './proxy';
import { ProxyFailure, openTunnel } from './proxy-tunnel';

const BY_NAME = ' If it admits by name, set SIGNALBOX_PROXY_BY_NAME=true.';

const opened = (connect: buildConnector.connector, options: buildConnector.Options): Promise<Socket> =>
  new Promise((resolve, reject) =>
    connect(options, (error, socket) => (error ? reject(error) : resolve(socket))),
  );

/**
 * Connects directly or through the proxy that the environment names. `guard` is null for an address that the
 * operator set. It is asked for each connection, so it also judges the target of a redirect.
 */
export function createDispatcher(
  environment: Environment,
  guard: Guard | null,
  timeouts: Pick<Agent.Options, 'headersTimeout' | 'bodyTimeout'> = {},
): Dispatcher {
  const choose = proxyChoice(environment);
  const direct = buildConnector(guard ? { lookup: guardedLookup(guard.allowedNetworks) } : {});
  const unguarded = buildConnector({});

  // Most proxies tunnel to port 443 alone, so plain HTTP is handed over as a request. A request cannot name
  // both a host and its checked address, though, so one that needs both takes a tunnel too.
  const isForwarded = (url: URL): boolean =>
    url.protocol === 'http:' && (!guard || guard.proxyByName || isIP(hostOf(url)) !== 0);

  async function through(proxy: Proxy, url: URL, options: buildConnector.Options): Promise<Socket> {
    const address = guard ? await addressForProxy(hostOf(url), guard) : hostOf(url);
    if (isForwarded(url)) {
      const { host, protocol, port } = proxy.url;
      return opened(unguarded, { host, protocol, port, hostname: hostOf(proxy.url) }).catch(
        (error: NodeJS.ErrnoException) => {
          throw new ProxyFailure(`The proxy cannot be reached (${error.code ?? error.message}).`);
        },
      );
    }
    const httpSocket = await openTunnel(proxy, address, portOf(url), address === hostOf(url) ? '' : BY_NAME);
    return url.protocol === 'https:' ? opened(unguarded, { ...options, httpSocket }) : httpSocket;
  }

  const agent = new Agent({
    ...timeouts,
    connect(options, callback) {
      const refusal = guard && refusalOfLiteral(options.hostname, guard.allowedNetworks);
      if (refusal) return queueMicrotask(() => callback(refusal, null));
      const url = new URL(`${options.protocol}//${options.host}`);
      const proxy = choose?.(url);
      if (!proxy) return direct(options, callback);
      through(proxy, url, options).then(
        (socket) => callback(null, socket),
        (error: Error) => callback(error, null),
      );
    },
  });
  if (!choose) return agent;

  return agent.compose((dispatch) => (request, handler) => {
    const url = new URL(request.origin ?? '');
    const proxy = isForwarded(url) && choose(url);
    if (!proxy) return dispatch(request, handler);
    const headers = Object.assign({}, request.headers, proxy.headers);
    return dispatch({ ...request, headers, path: url.origin + request.path }, handler);
  });
}
