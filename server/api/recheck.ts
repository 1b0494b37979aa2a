import type { ServerResponse } from 'node:http';
import type { Principal } from '../domain/principal';
import { hasLost } from '../access/withdraw';
import { perPlatform, type Platform } from '../platform/platform';

/** For hints that are lost, and for keys and sessions that expire by themselves. */
const POLL_MS = 5000;

interface OpenReply {
  principalId: string | undefined;
  recheck(): void;
}

const openReplies = perPlatform(({ bus, closers }) => {
  const open = new Set<OpenReply>();
  // A turn later, when the same hint has dropped the views that a check reads.
  const recheck = (principalId?: string): void =>
    void setImmediate(() => {
      for (const reply of open) if (!principalId || reply.principalId === principalId) reply.recheck();
    });
  bus.subscribe('policy', () => recheck());
  bus.subscribe('sessions', recheck);
  const poll = setInterval(recheck, POLL_MS).unref();
  closers.add(() => clearInterval(poll));
  return open;
});

/**
 * Asks `check` again for as long as a reply is open, whenever access may have changed, and calls `end` when it
 * rejects. A reply that is soon over costs no query.
 */
export function whileAllowed(
  platform: Platform,
  response: ServerResponse,
  check: () => Promise<unknown>,
  {
    principalId,
    end = () => response.destroy(),
  }: { principalId?: string; end?: (cause: unknown) => unknown } = {},
): void {
  if (response.destroyed) return;
  const open = openReplies(platform);
  const reply: OpenReply = {
    principalId,
    recheck: () =>
      void check().catch((cause: unknown) => open.delete(reply) && !response.writableEnded && end(cause)),
  };
  open.add(reply);
  response.once('close', () => open.delete(reply));
}

/** Cuts off a reply that was begun for a principal who has since lost a role, a grant or a team, or is gone. */
export function whileUnchanged(
  { platform, principal }: { platform: Platform; principal: Principal },
  response: ServerResponse,
  identify: () => Promise<{ principal: Principal }>,
): void {
  async function check(): Promise<void> {
    if (hasLost(principal, (await identify()).principal)) throw new Error('Access was taken away.');
  }
  whileAllowed(platform, response, check, { principalId: principal.id });
}
