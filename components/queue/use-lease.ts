import { useEffect, useState } from 'react';
import { api, queryClient, trpc } from '@/components/client/trpc';

/** Long enough to pass over an item while J is held down without claiming it. */
const SETTLE_MS = 60;
const RENEW_MS = 60_000;
/** A lease that runs longer than this is an assignment, which looking away must not undo. */
const LONGEST_LEASE_MS = 15 * 60_000;
const SIGNS_OF_LIFE = ['keydown', 'pointermove', 'pointerdown', 'wheel'];

// A claim frees the person's last item, so claims and releases must reach the server in order.
let last: Promise<unknown> = Promise.resolve();
export function inTurn<T>(call: () => Promise<T>): Promise<T> {
  const result = last.then(call);
  last = result.catch(() => undefined);
  return result;
}

/**
 * Holds an item while it is on screen, and says whether the server has answered the claim. The server
 * times the review from that claim. Only a person at the screen renews it, so an idle tab lets go.
 */
export function useLease(id: string, wanted: boolean): boolean {
  const [answered, setAnswered] = useState(false);
  useEffect(() => {
    if (!wanted) return;
    let renewedAt = Date.now();
    let releasable = false;

    function claim(): void {
      renewedAt = Date.now();
      void inTurn(async () => {
        try {
          const { leaseUntil } = await api.reviews.claim.mutate({ id });
          releasable = Date.parse(leaseUntil) - Date.now() < LONGEST_LEASE_MS;
        } catch {
          // The item, read again, says who has it or how it ended.
          await queryClient.invalidateQueries(trpc.reviews.get.queryFilter({ id }));
        }
        setAnswered(true);
      });
    }
    async function release(): Promise<void> {
      if (!releasable) return;
      // Unlike the client's calls, this one outlives a closing tab. If it is lost, the lease runs out.
      await fetch('/api/trpc/reviews.release', {
        method: 'POST',
        keepalive: true,
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ id }),
      }).catch(() => undefined);
    }

    const timer = setTimeout(claim, SETTLE_MS);
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    for (const sign of SIGNS_OF_LIFE)
      window.addEventListener(sign, () => Date.now() - renewedAt > RENEW_MS && claim(), options);
    window.addEventListener('pagehide', () => void release(), options);
    return () => {
      clearTimeout(timer);
      listening.abort();
      void inTurn(release);
    };
  }, [id, wanted]);
  return answered;
}
