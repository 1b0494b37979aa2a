import type { ReactNode } from 'react';
import { Arguments } from '@/components/ui/arguments';
import { formatDay } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { JsonObject } from '@/server/domain/json';
import type { Source, StepInput } from '@/server/domain/result';

/** A step's input or output. An input's text only repeats its arguments, so it shows when there are none. */
export function Values(props: {
  value: StepInput;
  schema?: JsonObject | null;
  withText?: boolean;
}): ReactNode {
  const { value, schema, withText = !value.data } = props;
  return (
    <div className="grid grid-cols-1 gap-1.5">
      {withText && value.text && <p className="written">{value.text}</p>}
      {value.data && <Arguments value={value.data} schema={schema} />}
    </div>
  );
}

export const runsCiting = (sourceId: string): string =>
  `/evidence?${new URLSearchParams({ source: sourceId })}`;

export function Sources({ sources }: { sources: Source[] }): ReactNode {
  return (
    <ul>
      {sources.map(({ id, title, date }) => (
        <li key={id}>
          <Link href={runsCiting(id)} className="link" title="Every run that cited it">
            {title ?? id}
          </Link>
          {date && <span className="text-muted"> · {formatDay(date, true)}</span>}
        </li>
      ))}
    </ul>
  );
}
