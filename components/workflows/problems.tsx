import { CircleAlert, CircleCheck, LoaderCircle, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '@/components/ui/error-message';
import type { Check } from './use-check';

export function Problems({ check, onPick }: { check: Check; onPick: (line: number) => void }): ReactNode {
  const { problems, pending, error } = check;
  return (
    <div aria-live="polite" className="h-28 overflow-y-auto border-t bg-subtle py-1.5">
      {problems.length === 0 ? (
        <p className="flex items-center gap-2 px-4 py-1 text-muted">
          {pending ? (
            <LoaderCircle className="animate-spin" />
          ) : (
            !error && <CircleCheck className="text-ok" />
          )}
          {pending
            ? 'Checking…'
            : error
              ? `It could not be checked. ${messageOf(error)}`
              : 'It passes the validator.'}
        </p>
      ) : (
        <ul aria-label="Problems">
          {problems.map(({ line, message, severity }, index) => (
            <li key={index}>
              <button
                onClick={() => onPick(line)}
                className="flex w-full gap-2 px-4 py-1 text-left -outline-offset-2 hover:bg-hover"
              >
                {severity === 'error' ? (
                  <CircleAlert role="img" aria-label="Error" className="mt-0.5 text-danger" />
                ) : (
                  <TriangleAlert role="img" aria-label="Warning" className="mt-0.5 text-warn" />
                )}
                <span className="whitespace-nowrap text-muted">Line {line}</span>
                <span className="min-w-0 wrap-anywhere">{message}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
