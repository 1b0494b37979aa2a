import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import type { Client } from '../access/sessions';
import { parseSettings } from '../platform/config';
import { perPlatform, publicUrl, type Platform } from '../platform/platform';

const settingsSchema = z.object({
  SIGNALBOX_TRUSTED_PROXIES: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter((range) => range && range !== 'none'))
    .pipe(
      z.array(z.string().refine(ipaddr.isValidCIDR, 'must list CIDR ranges such as 10.0.0.0/8, or be none')),
    )
    .default(['127.0.0.0/8', '::1/128']),
});

export const trustedProxies = perPlatform(
  ({ config }) => parseSettings(settingsSchema, config.environment).SIGNALBOX_TRUSTED_PROXIES,
);

function isWithin(address: string, ranges: string[]): boolean {
  const ip = ipaddr.process(address);
  return ranges.map(ipaddr.parseCIDR).some((range) => range[0].kind() === ip.kind() && ip.match(range));
}

/** Some load balancers add the port. */
function addressIn(hop: string): string | undefined {
  const text = hop.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
  return isIP(text) && ipaddr.isValid(text) ? ipaddr.process(text).toString() : undefined;
}

/** Each proxy adds whom it heard from at the end, so the list is read backwards for as long as the speaker is trusted. */
export function clientAddress(
  peer: string,
  forwardedFor: string | undefined,
  trusted: string[],
): string | undefined {
  let address = addressIn(peer);
  for (const hop of (forwardedFor ?? '').split(',').reverse()) {
    const next = addressIn(hop);
    if (!address || !next || !isWithin(address, trusted)) break;
    address = next;
  }
  return address;
}

export function clientOf(platform: Platform, { socket, headers }: IncomingMessage): Client {
  const address = clientAddress(
    socket.remoteAddress ?? '',
    headers['x-forwarded-for']?.toString(),
    trustedProxies(platform),
  );
  return { address, userAgent: headers['user-agent'] };
}

/** What one request shows to be wrong with the way in. */
export function proxyProblems(platform: Platform, { socket, headers }: IncomingMessage): string[] {
  const peer = addressIn(socket.remoteAddress ?? '');
  return [
    headers['x-forwarded-for'] && peer && !isWithin(peer, trustedProxies(platform))
      ? `Requests come through a proxy at ${peer}, so everyone shares its limit on sign-in attempts. Add it to SIGNALBOX_TRUSTED_PROXIES.`
      : [],
    headers['x-forwarded-proto'] === 'https' && !publicUrl(platform).startsWith('https:')
      ? `Requests come by https, but links and cookies are made for ${publicUrl(platform)}. Set SIGNALBOX_PUBLIC_URL.`
      : [],
  ].flat();
}
