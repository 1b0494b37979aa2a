import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Arguments } from '@/components/ui/arguments';
import { Badge } from '@/components/ui/badge';
import { formatDay, formatPercent } from '@/components/ui/format';
import type { Item } from '../types';
import { BOX, Section } from './section';

type Result = NonNullable<Item['result']>;

const SHORTFALLS = { success: null, partial: 'Partial', not_found: 'Found nothing' };

function Finding({ title, by, result }: { title: string; by: string; result: Result }): ReactNode {
  const shortfall = SHORTFALLS[result.status];
  return (
    <div className={BOX}>
      <div className="flex flex-wrap items-baseline justify-between gap-x-3 wrap-anywhere">
        <p className="font-medium">
          {title} {shortfall && <Badge tone="warn">{shortfall}</Badge>}
        </p>
        <p className="text-xs text-muted">
          {by}
          {result.confidence !== undefined && ` · ${formatPercent(result.confidence)} confidence`}
        </p>
      </div>
      {result.text && <p className="written">{result.text}</p>}
      {result.data && <Arguments value={result.data} />}
      {result.sources.length > 0 && (
        <ul aria-label="Sources" className="grid gap-1 border-t pt-2.5 text-xs">
          {result.sources.map(({ id, title: name, date }, index) => (
            <li key={index} className="flex gap-1.5">
              <FileText className="mt-px size-3.5 text-muted" />
              <span className="min-w-0 flex-1 normal-nums wrap-anywhere">
                {name} {!name?.includes(id) && <span className="text-muted">{id}</span>}
              </span>
              <span className="whitespace-nowrap text-muted">{date ? formatDay(date, true) : 'No date'}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Skills({ rows }: { rows: Item['failures'] }): ReactNode {
  return rows.map(({ skillName, agentName, why }, index) => (
    <div key={index} className={BOX}>
      <p className="wrap-anywhere">
        <span className="font-medium">{skillName}</span> <span className="text-muted">{agentName}</span>
        <span className="block">{why}</span>
      </p>
    </div>
  ));
}

/** What the action rests on; for a referral, why nothing was done. */
export function Evidence({
  item: { call, result, nearest, failures, referredFor },
}: {
  item: Item;
}): ReactNode {
  if (!call) {
    return (
      <>
        {failures.length > 0 && (
          <Section title="What failed">
            <Skills rows={failures} />
          </Section>
        )}
        {(nearest.length > 0 || referredFor === 'nothing_fits') && (
          <Section title="Nearest skills">
            {nearest.length === 0 && <p className="text-muted">No registered skill came close.</p>}
            <Skills rows={nearest} />
          </Section>
        )}
      </>
    );
  }
  return (
    <>
      {result && (
        <Section title="What came back">
          <Finding title={call.skillName} by={call.agentName} result={result} />
        </Section>
      )}
      <Section title="Evidence">
        {call.basis.length === 0 && (
          <p className="text-muted">No earlier step supports this. It rests on the request alone.</p>
        )}
        {call.basis.map((step, index) => (
          <Finding key={index} title={step.skillName} by={step.agentName} result={step.result} />
        ))}
      </Section>
    </>
  );
}
