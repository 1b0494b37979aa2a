'use client';

import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { useSyncExternalStore, type ReactNode } from 'react';
import { TONE_TEXT, type Tone } from './badge';
import { Button } from './button';
import { TONE_ICON } from './callout';
import { createListStore } from './list-store';

const toasts = createListStore<{ id: number; message: string; tone: Tone }>();
let lastId = 0;

export function toast(message: string, tone: Tone = 'ok'): void {
  const remove = toasts.add({ id: ++lastId, message, tone });
  setTimeout(remove, tone === 'danger' ? 12_000 : 4000);
}

export function Toaster(): ReactNode {
  const shown = useSyncExternalStore(toasts.subscribe, toasts.items, toasts.none).slice(-3);
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-4 top-14 z-60 grid justify-items-center gap-2"
    >
      {shown.map((item) => {
        const Icon = TONE_ICON[item.tone];
        return (
          <div key={item.id} className="floating flex max-w-md items-start gap-2 py-1 pr-1 pl-3">
            <Icon className={clsx('mt-1.5', TONE_TEXT[item.tone])} />
            <p className="min-w-0 py-1 wrap-anywhere">{item.message}</p>
            <Button
              variant="ghost"
              size="sm"
              icon={<X />}
              aria-label="Dismiss"
              className="pointer-events-auto"
              onClick={() => toasts.remove(item)}
            />
          </div>
        );
      })}
    </div>
  );
}
