import ipaddr from 'ipaddr.js';
import type { Environment } from '../config';
import { StartupError } from '../startup-error';

/** The variables that say how this machine reaches others. A command that Signalbox starts needs them too. */
export const NETWORK_VARIABLES = /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;

export interface Proxy {
  /** Without the credentials, so that it may be shown. */
  url: URL;
  headers: Record<string, string>;
}

/** Null means that the address is reached directly. */
export type ProxyChoice = (target: URL) => Proxy | null;

export const hostOf = ({ hostname }: { hostname: string }): string => hostname.replace(/^\[|\]$/g, '');
export const portOf = ({ port, protocol }: URL): number => Number(port) || (protocol === 'https:' ? 443 : 80);

const isLoopback = (host: string): boolean =>
  /(^|\.)localhost\.?$/.test(host) || (ipaddr.isValid(host) && ipaddr.process(host).range() === 'loopback');

function proxyIn(environment: Environment, name: string): Proxy | null {
  const text = (environment[name.toLowerCase()] || environment[name])?.trim();
  if (!text) return null;
  try {
    const { protocol, origin, username, password } = new URL(text.includes('://') ? text : `http://${text}`);
    if (protocol !== 'http:' && protocol !== 'https:') throw new Error('Another scheme');
    const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
    return {
      url: new URL(origin),
      headers: username ? { 'proxy-authorization': `Basic ${credentials}` } : {},
    };
  } catch {
    throw new StartupError(`${name} must be an http or https address such as http://proxy.example.com:3128.`);
  }
}

/** One entry of NO_PROXY: `*`, a range, or an address or a domain with an optional port. */
function exempts(entry: string, host: string, port: number): boolean {
  if (entry === '*') return true;
  const ip = ipaddr.isValid(host) ? ipaddr.process(host) : null;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return ip?.kind() === range[0].kind() && ip.match(range);
  }
  const [, hostname = entry, only] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (only && Number(only) !== port) return false;
  const name = hostOf({ hostname }).replace(/^\*?\./, '');
  if (ip) return ipaddr.isValid(name) && ipaddr.process(name).toString() === ip.toString();
  return `.${host.replace(/\.$/, '')}`.endsWith(`.${name}`);
}

/** Reads HTTP_PROXY, HTTPS_PROXY and NO_PROXY. Null when no proxy is set. */
export function proxyChoice(environment: Environment): ProxyChoice | null {
  const [plain, secure] = [proxyIn(environment, 'HTTP_PROXY'), proxyIn(environment, 'HTTPS_PROXY')];
  if (!plain && !secure) return null;
  const exempt = (environment.no_proxy || environment.NO_PROXY)?.toLowerCase().match(/[^\s,]+/g) ?? [];
  return (target) => {
    const proxy = target.protocol === 'https:' ? (secure ?? plain) : plain;
    const host = hostOf(target);
    // To a proxy on another machine, loopback would mean that machine.
    if (!proxy || (isLoopback(host) && !isLoopback(hostOf(proxy.url)))) return null;
    return exempt.some((entry) => exempts(entry, host, portOf(target))) ? null : proxy;
  };
}
