'use client';

import { clsx } from 'clsx';
import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useUrlState } from './use-url-state';

export interface Tab {
  value: string;
  label: string;
  count?: number;
  content: ReactNode;
}

interface Props {
  /** Names the set for a screen reader. */
  label: string;
  tabs: Tab[];
  /** The parameter of the address that holds the choice. */
  param?: string;
  className?: string;
  listClassName?: string;
  panelClassName?: string;
}

export const TAB_LIST = 'flex shrink-0 gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]';
export const TAB =
  'flex h-10 items-center gap-1.5 border-b-2 border-transparent font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink aria-[current=page]:border-accent aria-[current=page]:text-ink';

export function Tabs(props: Props): ReactNode {
  const { label, tabs, param = 'tab', className, listClassName, panelClassName = 'pt-4' } = props;
  const [asked, setValue] = useUrlState(param, tabs[0]?.value);
  const value = (tabs.find((tab) => tab.value === asked) ?? tabs[0])?.value;
  return (
    <Radix.Root
      value={value}
      onValueChange={setValue}
      className={clsx('flex min-h-0 min-w-0 flex-col', className)}
    >
      <Radix.List aria-label={label} className={clsx(TAB_LIST, listClassName)}>
        {tabs.map((tab) => (
          <Radix.Trigger key={tab.value} value={tab.value} className={TAB}>
            {tab.label}
            {tab.count !== undefined && <span className="rounded bg-hover px-1.5 text-xs">{tab.count}</span>}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {tabs.map((tab) => (
        <Radix.Content
          key={tab.value}
          value={tab.value}
          className={clsx('min-h-0 flex-1 -outline-offset-2', panelClassName)}
        >
          {tab.content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
