import { setTimeout as sleep } from 'node:timers/promises';
import { SignalboxError, createClient, type ClientOptions } from '../client/client';
import type { Meter } from './meter';

const CALL_MS = 15_000;

export interface Registration {
  id: string;
  /** A changed card is `waiting` until its owner accepts it. The kit then joins by itself. */
  status: 'registered' | 'waiting' | 'declined';
  instanceId: string | null;
}

export interface Presence {
  /** Null while Signalbox has not been reached. */
  registration(): Registration | null;
  leave(): Promise<void>;
}

interface Options extends ClientOptions {
  cardUrl: string;
  heartbeatMs: number;
  onError: (error: unknown) => void;
}

/** Asking again would get the same answer. */
const isRefusal = (error: unknown): boolean =>
  error instanceof SignalboxError && error.status < 500 && error.status !== 429;

/** Announces an instance and keeps it known. It rejects only when Signalbox refuses the first announcement. */
export async function keepPresent(options: Options, meter: Meter): Promise<Presence> {
  const { cardUrl, heartbeatMs, onError } = options;
  const client = createClient({ ...options, timeoutMs: CALL_MS });
  const leaving = new AbortController();
  let known: Registration | null = null;

  async function beat(): Promise<void> {
    if (!known?.instanceId) {
      known = (await client.call('POST /agents/announce', { cardUrl })) as Registration;
      return;
    }
    const { id, instanceId } = known;
    await client
      .call('POST /agents/{id}/instances/{instanceId}/heartbeat', { id, instanceId, ...meter.read() })
      .catch((error: unknown) => {
        if (error instanceof SignalboxError && error.status === 404) known = null;
        else throw error;
      });
  }

  async function beatUntilLeaving(): Promise<void> {
    // Each announcement goes on record, so an instance that waits for its owner asks less often.
    const pause = (): number => (known && !known.instanceId ? 6 : 1) * heartbeatMs;
    while (await sleep(pause(), true, { signal: leaving.signal }).catch(() => false))
      await beat().catch(onError);
  }

  await beat().catch((error: unknown) => (isRefusal(error) ? Promise.reject(error) : onError(error)));
  const beating = beatUntilLeaving();
  return {
    registration: () => known,
    async leave() {
      leaving.abort();
      await beating;
      if (!known?.instanceId) return;
      const { id, instanceId } = known;
      await client
        .call('DELETE /agents/{id}/instances/{instanceId}', { id, instanceId })
        .catch((error: unknown) => {
          // The last instance of a version stays, and its missed probes show that it is down.
          if (!isRefusal(error)) onError(error);
        });
    },
  };
}
