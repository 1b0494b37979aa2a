import type { ReactNode } from 'react';
import { Logo } from '@/components/shell/logo';

/** The frame of the pages that stand outside the shell. */
export function Doorway(props: { title: string; description: string; children: ReactNode }): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <div className="grid w-full max-w-sm justify-items-center gap-6">
        <Logo />
        <div className="grid w-full gap-5 rounded-xl border bg-surface p-6 shadow-card">
          <header className="grid gap-1">
            <h1 className="text-lg font-semibold tracking-tight">{props.title}</h1>
            <p className="text-muted">{props.description}</p>
          </header>
          {props.children}
        </div>
      </div>
    </main>
  );
}
