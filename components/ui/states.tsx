import { clsx } from 'clsx';
import { CircleAlert, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { messageOf, statusOf } from './error-message';

interface EmptyProps {
  title: string;
  icon?: ReactNode;
  /** What to do next, in a sentence. */
  children: ReactNode;
  action?: ReactNode;
  /** One line, for a page with several lists that are usually empty. */
  compact?: boolean;
}

export function EmptyState({ title, icon = <Inbox />, children, action, compact }: EmptyProps): ReactNode {
  if (compact) {
    return (
      <div className="flex gap-2.5 p-4 text-muted [&>svg]:mt-0.5">
        {icon}
        <div>
          <span className="font-medium text-ink">{title}.</span> {children}
        </div>
      </div>
    );
  }
  return (
    <div className="mx-auto grid max-w-sm justify-items-center gap-1 px-4 py-12 text-center">
      <span className="mb-2 grid size-9 place-items-center rounded-lg border bg-subtle text-muted">
        {icon}
      </span>
      <p className="font-medium">{title}</p>
      <div className="text-muted wrap-anywhere">{children}</div>
      {action && <div className="mt-3 flex gap-2">{action}</div>}
    </div>
  );
}

export function Skeleton({ className }: { className?: string }): ReactNode {
  return <div className={clsx('animate-pulse rounded-md bg-hover', className)} />;
}

export function LoadingState({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="grid content-start gap-3 p-4">
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} className={clsx('h-5', ['w-2/3', 'w-full', 'w-5/6'][row % 3])} />
      ))}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => void }): ReactNode {
  const final = (statusOf(error) ?? 500) < 500;
  return (
    <div role="alert">
      <EmptyState
        icon={<CircleAlert className="text-danger" />}
        title={statusOf(error) === 404 ? 'Not found' : 'This could not be loaded'}
        action={onRetry && !final && <Button onClick={onRetry}>Try again</Button>}
      >
        {messageOf(error)}
      </EmptyState>
    </div>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: unknown; refetch(): unknown };
  children: (data: T) => ReactNode;
}

/** The loading and error states of a query. Data that has loaded stays up when a later fetch fails. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={() => query.refetch()} /> : <LoadingState />;
}
