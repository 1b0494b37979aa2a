'use client';

import { clsx } from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Kbd } from './kbd';
import { Link } from './link';
import { Tooltip } from './tooltip';

const VARIANTS = {
  primary: 'bg-accent-solid text-on-solid shadow-card hover:brightness-95',
  secondary: 'border border-line-strong bg-raised text-ink shadow-card hover:bg-hover',
  ghost: 'text-muted hover:bg-hover hover:text-ink',
  danger: 'bg-danger-solid text-on-solid shadow-card hover:brightness-95',
};
const SIZES = { sm: 'h-7 min-w-7 text-xs', md: 'h-8 min-w-8', lg: 'h-10 min-w-10' };
const PADDING = { sm: 'px-2', md: 'px-3', lg: 'px-4' };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  /** An element, such as `<Plus />`. With no children, give an `aria-label`. */
  icon?: ReactNode;
  className?: string;
  children?: ReactNode;
}

function classesOf({ variant = 'secondary', size = 'md', className, children }: Look): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap',
    'aria-disabled:cursor-not-allowed aria-disabled:opacity-55',
    VARIANTS[variant],
    SIZES[size],
    children !== undefined && PADDING[size],
    className,
  );
}

export interface ButtonProps extends Look, Omit<ComponentProps<'button'>, 'disabled'> {
  /** The only way to disable a button: it stays focusable and says why. */
  disabledReason?: string | false | null;
  busy?: boolean;
  /** Shown as a hint. `useShortcut` binds it. */
  shortcut?: string;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, icon, className, children, disabledReason, busy, shortcut, onClick, ...rest } =
    props;
  const inert = Boolean(disabledReason || busy);
  return (
    <Tooltip content={disabledReason} openOnClick={Boolean(disabledReason)}>
      <button
        type="button"
        title={disabledReason ? undefined : rest['aria-label']}
        {...rest}
        aria-disabled={inert || undefined}
        onClick={inert ? (event) => event.preventDefault() : onClick}
        className={classesOf(props)}
      >
        {busy ? <LoaderCircle className="animate-spin" /> : icon}
        {children}
        {shortcut && (
          <span aria-hidden className="ml-0.5 flex max-md:hidden">
            <Kbd keys={shortcut} />
          </span>
        )}
      </button>
    </Tooltip>
  );
}

/** With `download`, a plain link to a file that the server sends. */
export function ButtonLink(props: Look & ComponentProps<'a'> & { href: string }): ReactNode {
  const { variant, size, icon, className, children, ...rest } = props;
  const Anchor = rest.download ? 'a' : Link;
  return (
    <Anchor {...rest} className={classesOf(props)}>
      {icon}
      {children}
    </Anchor>
  );
}
