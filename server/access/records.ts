import { LRUCache } from 'lru-cache';
import { actorOf, type Actor } from '../domain/event';
import type { JsonObject } from '../domain/json';
import { appendIn } from '../evidence/append';
import { perPlatform, type Platform } from '../platform/platform';
import { transaction } from '../platform/transaction';
import type { Caller } from './caller';

// Reads and refusals change nothing, so they have no command to carry their event. A screen that refetches
// or a client that retries would flood the log, so the same thing is recorded once in a while.

const REPEAT_MS = 10 * 60_000;
const ANONYMOUS: Actor = { id: 'anonymous', kind: 'anonymous', roles: [] };

const recent = perPlatform(() => new LRUCache<string, true>({ max: 50_000, ttl: REPEAT_MS }));

export const accessStream = (principalId: string): string => `access:${principalId}`;

async function note(platform: Platform, actor: Actor, type: string, data: JsonObject): Promise<void> {
  await transaction(platform, (tx) => appendIn(tx, accessStream(actor.id), { type, data }, actor));
}

/** Records those of `ids` that this actor has not had recorded of late. */
async function noteNew(
  platform: Platform,
  actor: Actor,
  type: string,
  ids: string[],
  dataOf: (fresh: string[]) => JsonObject,
): Promise<void> {
  const keyOf = (id: string): string => `${type} ${actor.id} ${id}`;
  const fresh = ids.filter((id) => !recent(platform).has(keyOf(id)));
  if (fresh.length === 0) return;
  for (const id of fresh) recent(platform).set(keyOf(id), true);
  await note(platform, actor, type, dataOf(fresh)).catch((error: unknown) => {
    for (const id of fresh) recent(platform).delete(keyOf(id));
    throw error;
  });
}

/** Call it before content is shown. People reading their own runs leave no record. */
export async function noteContentRead(
  { platform, principal }: Caller,
  runs: { id: string; principalId: string }[],
): Promise<void> {
  const ids = runs.flatMap(({ id, principalId }) => (principalId === principal.id ? [] : id));
  if (ids.length > 0)
    await noteNew(platform, actorOf(principal), 'content.read', ids, (runIds) => ({ runIds }));
}

/** It names the item and never its run, so a seed is recorded as any other item is. */
export function noteReviewRead({ platform, principal }: Caller, reviewId: string): Promise<void> {
  return noteNew(platform, actorOf(principal), 'content.read', [reviewId], (reviewIds) => ({ reviewIds }));
}

export function noteMemoryRead({ platform, principal }: Caller, ids: string[]): Promise<void> {
  return noteNew(platform, actorOf(principal), 'content.read', ids, (memoryIds) => ({ memoryIds }));
}

/** `operation` is a name from the code, never text from the request. Null is a caller who is not known. */
export function noteDenial(platform: Platform, caller: Caller | null, operation: string): Promise<void> {
  const actor = caller ? actorOf(caller.principal) : ANONYMOUS;
  return noteNew(platform, actor, 'access.denied', [operation], () => ({ operation }));
}

/** A provider's errors are not throttled, so each kind is recorded once in a while. */
export function noteFailedSso(platform: Platform, problem: string): Promise<void> {
  return noteNew(platform, ANONYMOUS, 'person.sign_in_failed', [problem], () => ({ method: 'sso', problem }));
}

/** Each failure against an account is recorded, since sign-in is throttled. The address typed never is. */
export function noteFailedSignIn(platform: Platform, accountId: string | null): Promise<void> {
  const type = 'person.sign_in_failed';
  if (accountId) return note(platform, ANONYMOUS, type, { accountId });
  return noteNew(platform, ANONYMOUS, type, ['unknown'], () => ({ accountId }));
}
