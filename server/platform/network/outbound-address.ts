import { lookup, promises } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { Config } from '../config';
import { ProxyFailure } from './proxy-tunnel';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

export class AddressRefused extends Error {
  override readonly name = 'AddressRefused';

  constructor(host: string, address: string) {
    const subject = host === address ? `${host} is` : `${host} resolves to ${address}, which is`;
    const ip = ipaddr.isValid(address) ? ipaddr.process(address) : undefined;
    const example = ip ? `, such as ${ip.toString()}/${ip.kind() === 'ipv4' ? 32 : 128},` : '';
    super(
      `${subject} not a public address. To allow it, add its range${example} to SIGNALBOX_ALLOWED_NETWORKS and restart Signalbox.`,
    );
  }
}

/** Public addresses, and those in the listed CIDR ranges. An IPv4 address in IPv6 form counts as IPv4. */
export function mayConnect(address: string, allowedNetworks: readonly string[]): boolean {
  const ip = ipaddr.process(address);
  if (ip.range() === 'unicast' && (ip.kind() === 'ipv4' || ip.match(GLOBAL_IPV6))) return true;
  return allowedNetworks.some((network) => {
    const range = ipaddr.parseCIDR(network);
    return range[0].kind() === ip.kind() && ip.match(range);
  });
}

/** A host that is written as an address is never looked up, so it is judged as it stands. */
export function refusalOfLiteral(
  hostname: string,
  allowedNetworks: readonly string[],
): AddressRefused | null {
  const host = hostname.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(host) && !mayConnect(host, allowedNetworks) ? new AddressRefused(host, host) : null;
}

/** The socket connects to the very addresses that were checked, so a name cannot change in between. */
export function guardedLookup(allowedNetworks: readonly string[]): LookupFunction {
  return (host, options, callback) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return callback(error, []);
      const allowed = found.filter(({ address }) => mayConnect(address, allowedNetworks));
      if (!allowed[0]) return callback(new AddressRefused(host, found[0]?.address ?? host), []);
      if (options.all) callback(null, allowed);
      else callback(null, allowed[0].address, allowed[0].family);
    });
}

export type Guard = Pick<Config, 'allowedNetworks' | 'proxyByName'>;

/**
 * What to ask a proxy for. That is the checked address, so that the proxy cannot be told another for the same
 * name. By name, it is refused if any address that it has here is, and left to the proxy if it has none.
 */
export async function addressForProxy(
  host: string,
  { allowedNetworks, proxyByName }: Guard,
): Promise<string> {
  // Few proxies have IPv6, and this machine's own routes say nothing of theirs.
  const found = await promises
    .lookup(host, { all: true, order: 'ipv4first' })
    .catch(({ code }: NodeJS.ErrnoException) => {
      if (proxyByName) return [];
      throw new ProxyFailure(
        `${host} cannot be looked up here (${code}). If only the proxy can, set SIGNALBOX_PROXY_BY_NAME=true.`,
      );
    });
  const allowed = found.find(({ address }) => mayConnect(address, allowedNetworks));
  const refused = found.find(({ address }) => !mayConnect(address, allowedNetworks));
  if (refused && (proxyByName || !allowed)) throw new AddressRefused(host, refused.address);
  return allowed && !proxyByName ? allowed.address : host;
}
