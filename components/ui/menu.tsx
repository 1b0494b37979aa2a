'use client';

import { clsx } from 'clsx';
import { Check } from 'lucide-react';
import { DropdownMenu, Popover as RadixPopover } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

const PLACEMENT = { align: 'end', sideOffset: 6, collisionPadding: 8 } as const;

export function Menu({ trigger, children }: { trigger: ReactElement; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content {...PLACEMENT} className="floating min-w-52 p-1">
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  icon?: ReactNode;
  /** Marks the choice in force. */
  current?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({ icon, current, onSelect, children }: ItemProps): ReactNode {
  return (
    <DropdownMenu.Item
      onSelect={onSelect}
      aria-current={current || undefined}
      className="flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-hover [&>svg]:text-muted"
    >
      {icon}
      <span className="flex-1">{children}</span>
      {current && <Check />}
    </DropdownMenu.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <DropdownMenu.Label className="px-2 py-1 text-xs text-muted">{children}</DropdownMenu.Label>;
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;
}

interface PopoverProps {
  trigger: ReactElement;
  label: string;
  className?: string;
  children: ReactNode;
}

export function Popover({ trigger, label, className, children }: PopoverProps): ReactNode {
  return (
    <RadixPopover.Root>
      <RadixPopover.Trigger asChild>{trigger}</RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          {...PLACEMENT}
          aria-label={label}
          className={clsx(
            'floating max-h-[75dvh] max-w-[calc(100vw-1rem)] overflow-y-auto outline-none',
            className,
          )}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}

/** With `asChild`, closes the popover when its child, such as a link, is used. */
export const PopoverClose = RadixPopover.Close;
