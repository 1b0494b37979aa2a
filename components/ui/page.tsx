import { clsx } from 'clsx';
import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from './link';

const WIDTHS = { narrow: 'max-w-3xl', normal: 'max-w-6xl', full: '' };

/** The side padding of a page, for one that lays itself out. */
export const GUTTER = 'px-4 md:px-6';

/** A page that scrolls as a whole. */
export function Page(props: { width?: keyof typeof WIDTHS; children: ReactNode }): ReactNode {
  return (
    <div
      className={clsx(
        'mx-auto flex w-full flex-col gap-5 pt-5 pb-10',
        GUTTER,
        WIDTHS[props.width ?? 'normal'],
      )}
    >
      {props.children}
    </div>
  );
}

/** A page that fills the window, with a header above panes that scroll by themselves. */
export function FillPage({ header, children }: { header: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex h-full min-h-112 flex-col">
      <div className={clsx('grid shrink-0 grid-cols-1 gap-4 border-b pt-5 pb-4', GUTTER)}>{header}</div>
      {children}
    </div>
  );
}

interface HeaderProps {
  title: ReactNode;
  description?: ReactNode;
  /** Beside the title, such as a status. */
  badges?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
}

export function PageHeader({ title, description, badges, actions, back }: HeaderProps): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="grid min-w-0 flex-1 basis-72 gap-1">
        {back && (
          <Link
            href={back.href}
            className="-ml-1 flex h-6 w-fit items-center gap-0.5 text-muted hover:text-ink"
          >
            <ChevronLeft />
            {back.label}
          </Link>
        )}
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <h1 className="line-clamp-2 text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {badges}
        </div>
        {description && <div className="text-muted wrap-anywhere">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}
