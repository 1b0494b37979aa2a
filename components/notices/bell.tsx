'use client';

import { useInfiniteQuery, useMutation } from '@tanstack/react-query';
import { clsx } from 'clsx';
import {
  AlarmClock,
  ArrowUpRight,
  Bell,
  CircleCheck,
  Flag,
  Inbox,
  MessageCircle,
  Settings,
  TriangleAlert,
  UserRoundPlus,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button, ButtonLink } from '@/components/ui/button';
import { KeysetList } from '@/components/ui/keyset-list';
import { Link } from '@/components/ui/link';
import { Popover, PopoverClose } from '@/components/ui/menu';
import { EmptyState } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import type { NoticeKind } from '@/server/domain/notice';

const LOOKS: Partial<Record<NoticeKind, [LucideIcon, string?]>> = {
  opened: [Inbox],
  assigned: [UserRoundPlus],
  warning: [AlarmClock, 'text-warn'],
  breach: [TriangleAlert, 'text-danger'],
  escalation: [ArrowUpRight, 'text-warn'],
  expiry: [TriangleAlert, 'text-danger'],
  unstaffed: [TriangleAlert, 'text-danger'],
  question: [MessageCircle, 'text-accent'],
  reply: [MessageCircle, 'text-accent'],
  outcome: [CircleCheck],
  flag: [Flag, 'text-warn'],
  alert: [TriangleAlert, 'text-danger'],
};

export function NoticeBell(): ReactNode {
  const query = useInfiniteQuery(
    trpc.notices.list.infiniteQueryOptions({}, { getNextPageParam: (page) => page.nextCursor }),
  );
  const markRead = useMutation(trpc.notices.markRead.mutationOptions());
  const unread = query.data?.pages[0]?.unread ?? 0;
  return (
    <Popover
      label="Notices"
      className="flex w-96 flex-col"
      trigger={
        <Button
          variant="ghost"
          className="relative"
          aria-label={unread > 0 ? `Notices, ${unread} unread` : 'Notices'}
          icon={
            <>
              <Bell />
              {unread > 0 && (
                <span
                  aria-hidden
                  className="absolute -top-0.5 -right-0.5 min-w-4 rounded-full bg-accent-solid px-1 text-[10px] leading-4 text-on-solid"
                >
                  {unread > 99 ? '99+' : unread}
                </span>
              )}
            </>
          }
        />
      }
    >
      <div className="flex h-11 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        <h2 className="mr-auto font-semibold">Notices</h2>
        {unread > 0 && (
          <Button variant="ghost" size="sm" busy={markRead.isPending} onClick={() => markRead.mutate({})}>
            Mark all as read
          </Button>
        )}
        <PopoverClose asChild>
          <ButtonLink
            variant="ghost"
            size="sm"
            href="/settings/notices"
            icon={<Settings />}
            aria-label="Notice settings"
          />
        </PopoverClose>
      </div>
      <KeysetList
        label="Notices"
        query={query}
        rowKey={({ id }) => id}
        rowHeight={76}
        className="basis-auto"
        empty={
          <EmptyState icon={<Bell />} title="No notices">
            You are told here when an item needs you, and when a reviewer decides one of your requests.
          </EmptyState>
        }
      >
        {({ id, kind, text, path, at, read }) => {
          const [Icon, colour = 'text-muted'] = LOOKS[kind] ?? [Bell];
          return (
            <PopoverClose asChild>
              <Link
                href={path}
                className="flex gap-2.5 border-b px-4 py-2.5 -outline-offset-2 hover:bg-hover"
                onClick={() => !read && markRead.mutate({ ids: [id] })}
              >
                <Icon className={clsx('mt-0.5', colour)} />
                <span className="min-w-0 flex-1">
                  <span className={clsx('block normal-nums wrap-anywhere', read && 'text-muted')}>
                    {text}
                  </span>
                  <Time at={at} relative className="text-xs text-muted" />
                </span>
                {!read && (
                  <span
                    role="img"
                    aria-label="Unread"
                    className="mt-1.5 size-2 shrink-0 rounded-full bg-accent"
                  />
                )}
              </Link>
            </PopoverClose>
          );
        }}
      </KeysetList>
    </Popover>
  );
}
