import type { LoadedSite, Who } from './site';

/** One thing to be timed. */
export interface Probe {
  name: string;
  /** Why nobody waits for it. It is then timed once, and held to no limit. */
  background?: string;
  /** Does what is not timed, and returns what is. */
  ready(site: LoadedSite): (() => Promise<unknown>) | Promise<() => Promise<unknown>>;
}

/** The member of one team may not make this call, so there is nothing to time. */
export class NotForThem extends Error {}

export async function request(
  site: LoadedSite,
  who: Who | 'key',
  method: string,
  path: string,
  body?: unknown,
): Promise<string> {
  const credential: Record<string, string> =
    who === 'key' ? { authorization: `Bearer ${site.key}` } : { cookie: site.cookies[who] };
  const reply = await fetch(site.url + path, {
    method,
    headers: { 'content-type': 'application/json', ...credential },
    body: JSON.stringify(body),
  });
  const text = await reply.text();
  if (who === 'member' && [403, 404].includes(reply.status)) throw new NotForThem();
  if (!reply.ok) throw new Error(`${reply.status} ${text.slice(0, 300)}`);
  return text;
}

export async function trpc<T>(
  site: LoadedSite,
  who: Who,
  type: 'query' | 'mutation',
  path: string,
  input?: unknown,
): Promise<T> {
  const search = input === undefined ? '' : `?${new URLSearchParams({ input: JSON.stringify(input) })}`;
  const text = await (type === 'query'
    ? request(site, who, 'GET', `/api/trpc/${path}${search}`)
    : request(site, who, 'POST', `/api/trpc/${path}`, input ?? {}));
  return (JSON.parse(text) as { result: { data: T } }).result.data;
}

/** These refuse a key, or answer only the person whom they are about. */
const PERSONAL = /^\/(reviews|sessions|evidence\/exports)/;

/** Puts each field of `input` in the path, the query or the body, as the OpenAPI document says. */
export function rest(site: LoadedSite, method: string, pattern: string, input: object = {}): Promise<string> {
  const fields = new Map(Object.entries(input));
  const path = pattern.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = encodeURIComponent(String(fields.get(name)));
    fields.delete(name);
    return value;
  });
  const who = PERSONAL.test(pattern) ? 'admin' : 'key';
  const rest = Object.fromEntries(fields) as Record<string, string>;
  return ['GET', 'DELETE'].includes(method)
    ? request(site, who, method, `/api/v1${path}?${new URLSearchParams(rest)}`)
    : request(site, who, method, `/api/v1${path}`, rest);
}
