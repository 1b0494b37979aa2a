import { useEffect, useState } from 'react';
import { LIVE_HEARTBEAT_MS, type LiveUpdate } from '@/server/domain/live';
import { createRefresher } from './refresh';
import { queryClient, trpc } from './trpc';

export type LiveState = 'connecting' | 'live' | 'stale';

const RETRY_MS = 1500;

/** Holds the tab's one stream. Only the shell calls it. */
export function useLive(): LiveState {
  const [state, setState] = useState<LiveState>('connecting');

  useEffect(() => {
    const refresh = createRefresher(queryClient);
    let source: EventSource | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    // The page has only just asked for its data, so what is not kept live is as fresh as it will be.
    let missed: 'live' | 'everything' = 'live';

    function after(ms: number, action: () => void): void {
      clearTimeout(timer);
      timer = setTimeout(action, ms);
    }
    function close(): void {
      clearTimeout(timer);
      source?.close();
    }
    function lose(): void {
      close();
      setState('stale');
      missed = 'everything';
      // A stream cannot say why it failed. This call can: an ended session leads to the sign-in form.
      void queryClient.prefetchQuery({ ...trpc.access.me.queryOptions(), retry: false });
      after(RETRY_MS, connect);
    }
    function connect(): void {
      close();
      // A browser allows six connections to one server, so tabs in the background give theirs up.
      if (document.hidden) return;
      let first = true;
      source = new EventSource('/api/live');
      source.onerror = lose;
      source.onmessage = (message: MessageEvent<string>) => {
        // Anything may have changed while there was no stream.
        refresh(first ? missed : (JSON.parse(message.data) as LiveUpdate));
        [first, missed] = [false, 'everything'];
        setState('live');
        after(LIVE_HEARTBEAT_MS * 2.5, lose);
      };
      after(LIVE_HEARTBEAT_MS, lose);
    }

    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      close();
    };
  }, []);

  return state;
}
