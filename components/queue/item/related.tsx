import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { Time } from '@/components/ui/time';
import { labellerOf } from '@/server/domain/fields';
import type { JsonObject } from '@/server/domain/json';
import type { Item } from '../types';
import { textOfValue } from './changes';
import { Section } from './section';

type Other = Item['related'][number];

const STATUSES: Record<Other['status'], [string, Tone]> = {
  pending: ['Waiting', 'accent'],
  approved: ['Approved', 'ok'],
  rejected: ['Rejected', 'neutral'],
  lapsed: ['Lapsed', 'neutral'],
  unreviewed: ['Ran without review', 'ok'],
};

function summaryOf({ text, data }: Other['input'], schema: JsonObject | null): string {
  if (!data) return text;
  const label = labellerOf(schema);
  return Object.entries(data)
    .map(([name, value]) => `${label(name)}: ${textOfValue(value)}`)
    .join(' · ');
}

export function Related({ item }: { item: Item }): ReactNode {
  const { call } = item;
  if (!call) return null;
  return (
    <Section title="Earlier and pending actions">
      {item.related.length === 0 ? (
        <p className="text-muted">No other action on this case or record.</p>
      ) : (
        <ul className="divide-y rounded-lg border">
          {item.related.map(({ skillName, input, status, at, duplicate }, index) => (
            <li key={index} className="grid gap-1 px-3.5 py-2">
              <div className="flex flex-wrap items-center gap-1.5">
                <span className="font-medium wrap-anywhere">{skillName}</span>
                <Badge tone={STATUSES[status][1]}>{STATUSES[status][0]}</Badge>
                {duplicate && (
                  <Badge tone="warn" icon={<Copy />}>
                    Duplicate
                  </Badge>
                )}
                <Time at={at} relative className="ml-auto text-xs text-muted" />
              </div>
              <p className="written line-clamp-3 text-xs text-muted">
                {summaryOf(input, skillName === call.skillName ? call.inputSchema : null)}
              </p>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
