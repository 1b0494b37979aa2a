import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Link } from './link';

interface CardProps {
  title?: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table or a list. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

export function Card({ title, description, actions, flush, className, children }: CardProps): ReactNode {
  return (
    <section
      aria-label={title}
      className={clsx('min-w-0 overflow-clip rounded-lg border bg-surface shadow-card', className)}
    >
      {title && (
        <header className="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-2">
          <div className="min-w-0 flex-1 basis-40">
            <h2 className="font-semibold wrap-anywhere">{title}</h2>
            {description && <p className="text-xs text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </header>
      )}
      {flush ? children : <div className="p-4">{children}</div>}
    </section>
  );
}

/** One headline figure. `href` leads to the runs behind it. */
export function Stat(props: { label: string; value: ReactNode; note?: ReactNode; href?: string }): ReactNode {
  const classes = 'grid min-w-0 content-start gap-0.5 rounded-lg border bg-surface px-4 py-3 shadow-card';
  const body = (
    <>
      <span className="text-xs text-muted">{props.label}</span>
      <span className="text-xl font-semibold tracking-tight">{props.value}</span>
      {props.note && <span className="text-xs text-muted">{props.note}</span>}
    </>
  );
  if (!props.href) return <div className={classes}>{body}</div>;
  return (
    <Link href={props.href} className={clsx(classes, 'hover:border-line-strong')}>
      {body}
    </Link>
  );
}

/** Labelled values in two columns. Its children are `Fact`s. */
export function Facts({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <dl className={clsx('grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-5 gap-y-1.5', className)}>
      {children}
    </dl>
  );
}

/** `stacked` puts the value beneath its label, for one that needs the width. */
export function Fact({
  label,
  stacked,
  children,
}: {
  label: ReactNode;
  stacked?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      {/* In small type too, the rows keep their links far enough apart to tap. */}
      <dt className={clsx('min-h-5 text-muted wrap-break-word', stacked && 'col-span-2')}>{label}</dt>
      <dd className={clsx('min-w-0 wrap-anywhere', stacked && 'col-span-2 border-l-2 pl-3')}>{children}</dd>
    </>
  );
}
