import { clsx } from 'clsx';
import { Circle, CircleCheck } from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import type { FirstSteps } from '@/server/insights/first-steps';
import { ESSENTIAL, type Step } from './steps';

export function StepList({ steps, progress }: { steps: Step[]; progress: FirstSteps }): ReactNode {
  const { done, reachesPrivate } = progress;
  const pathname = usePathname();
  const next = ESSENTIAL.find(({ key }) => !done[key]);
  return (
    <ol className="divide-y">
      {steps.map(({ key, title, about, href, action }) => (
        <li key={key} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
          <div className="flex min-w-0 flex-1 basis-64 gap-2.5">
            {done[key] ? (
              <CircleCheck className="mt-0.5 text-ok" />
            ) : (
              <Circle className="mt-0.5 text-muted" />
            )}
            <div className="min-w-0">
              <p className={clsx('font-medium', done[key] && 'text-muted')}>
                {title}
                {done[key] && <span className="sr-only"> (done)</span>}
              </p>
              {!done[key] && <p className="text-muted">{about}</p>}
              {key === 'agent' && !done.agent && !reachesPrivate && (
                <p className="mt-1 text-xs text-muted">
                  For one on this machine or a private network, first start Signalbox with its range in{' '}
                  <code>SIGNALBOX_ALLOWED_NETWORKS</code>, such as <code>127.0.0.0/8</code>.
                </p>
              )}
            </div>
          </div>
          {!done[key] && href !== pathname && (
            <ButtonLink href={href} variant={key === next?.key ? 'primary' : 'secondary'} className="ml-6.5">
              {action}
            </ButtonLink>
          )}
        </li>
      ))}
    </ol>
  );
}
