import { useMutation, useQuery } from '@tanstack/react-query';
import { ChevronLeft } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { api, trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { Countdown } from '../countdown';
import { DecisionBar } from '../decide/decision-bar';
import { Labels } from '../labels';
import type { Item, Move } from '../types';
import { inTurn, useLease } from '../use-lease';
import { Alerts } from './alerts';
import { Evidence } from './evidence';
import { Proposal } from './proposal';
import { Related } from './related';
import { Thread } from './thread';

/** A second press of A, or a double tap, must not approve the item that has just taken the first one's place. */
const UNSEEN_MS = 400;

interface Props {
  busy: boolean;
  /** The server is choosing the next item, which may not be this one. */
  advancing: boolean;
  onMove: (item: Item, move: Move) => void;
  onLeave: () => void;
}

export function ItemPane({ id, receipt, ...props }: Props & { id: string; receipt: string }): ReactNode {
  // An item that came with its claim a moment ago is not read twice. Live updates keep it current.
  const query = useQuery(
    trpc.reviews.get.queryOptions({ id }, { staleTime: 1000, meta: { live: ['reviews', 'policy'] } }),
  );
  return (
    <>
      <div className="flex h-10 shrink-0 items-center border-b px-1 lg:hidden">
        <Button variant="ghost" icon={<ChevronLeft />} className="pl-2" onClick={props.onLeave}>
          All items
        </Button>
        {receipt && (
          <p role="status" className="ml-auto truncate pr-3 pl-2 text-xs text-muted normal-nums">
            {receipt}
          </p>
        )}
      </div>
      <Loaded query={query}>{(item) => <OpenItem item={item} {...props} />}</Loaded>
    </>
  );
}

function OpenItem({ item, busy, advancing, onMove, onLeave }: Props & { item: Item }): ReactNode {
  const open = item.state === 'open';
  const claimed = useLease(item.id, open && !item.blocked && !advancing);
  const [seenRevision, setSeenRevision] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setSeenRevision(item.revision), UNSEEN_MS);
    return () => clearTimeout(timer);
  }, [item.revision]);

  // With the focus here, a screen reader announces the new item and the arrow keys scroll it.
  const body = useRef<HTMLElement>(null);
  const focus = (): void => body.current?.focus({ preventScroll: true });
  useEffect(focus, []);

  const release = useMutation({
    mutationFn: () => inTurn(() => api.reviews.release.mutate({ id: item.id })),
    onSuccess: onLeave,
  });
  return (
    <>
      <article
        ref={body}
        tabIndex={0}
        aria-label={item.headline}
        data-item={item.id}
        className="@container min-h-0 flex-1 overflow-y-auto outline-none"
      >
        <div className="grid max-w-6xl grid-cols-1 gap-4 px-4 pt-4 pb-6 md:px-6">
          <header className="grid gap-2">
            <div className="flex flex-wrap items-center gap-1.5">
              <Labels row={item} />
              {open && (
                <span className="ml-auto flex">
                  <Countdown row={item} ticking />
                </span>
              )}
            </div>
            <h2 className="text-lg leading-snug font-semibold tracking-tight normal-nums wrap-anywhere">
              {item.headline}
            </h2>
            <p className="wrap-anywhere">
              <span className="text-muted">Why it {open ? 'waits' : 'waited'}: </span>
              {item.why}
            </p>
            <p className="-mt-1 text-xs text-muted wrap-anywhere">
              {item.queueName} queue
              {item.rule && ` · Rule “${item.rule}”`} · Opened <Time at={item.openedAt} relative /> · Due{' '}
              <Time at={item.dueAt} />
              {open && (
                <>
                  {' · '}Expires <Time at={item.expiresAt} />
                </>
              )}
              {item.holder?.you && ' · Held by you'}
            </p>
          </header>
          <Alerts item={item} />
          <div className="grid grid-cols-1 gap-x-6 gap-y-5 @2xl:grid-cols-2 @2xl:grid-rows-[auto_1fr]">
            <div className="grid grid-cols-1 content-start gap-5">
              <Proposal item={item} />
            </div>
            <div className="grid grid-cols-1 content-start gap-5 @2xl:row-span-2">
              <Evidence item={item} />
              <Related item={item} />
            </div>
            <Thread item={item} />
          </div>
        </div>
      </article>
      {open && (
        <DecisionBar
          item={item}
          busy={busy}
          ready={claimed && seenRevision === item.revision}
          onMove={(move) => onMove(item, move)}
          onRelease={() => release.mutate()}
          onRefocus={focus}
        />
      )}
    </>
  );
}
