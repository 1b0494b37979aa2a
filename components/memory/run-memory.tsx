import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { CLASSES } from '@/components/evidence/retention-fields';
import { Sources } from '@/components/run/outcome';
import type { Explanation } from '@/components/run/types';
import { Arguments } from '@/components/ui/arguments';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { countOf } from '@/components/ui/format';
import { GUTTER } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { MemoryItems } from './item';

type OfRun = Outputs['runs']['memory'];

const WITHHELD = {
  no_grant: 'The values are content, which you have not been given leave to read.',
  under_review: 'The values are withheld while you could review an action of this run.',
};

function Entry({
  name,
  dataDomains,
  gone,
  data,
  schema,
  text,
  sources,
}: OfRun['working'][number]): ReactNode {
  return (
    <li className="grid grid-cols-1 gap-2 px-4 py-3">
      <p className="flex flex-wrap items-center gap-1.5 font-medium">
        {name}
        {dataDomains.map((domain) => (
          <Badge key={domain}>{domain} data</Badge>
        ))}
      </p>
      {gone && <p className="text-muted">Expired or erased.</p>}
      {data ? <Arguments value={data} schema={schema} /> : text && <p className="written">{text}</p>}
      <Sources sources={sources} />
    </li>
  );
}

function LongTerm({ on, kept, read }: OfRun['longTerm']): ReactNode {
  const lists = Object.entries({
    'Kept in long-term memory': kept,
    'Read from long-term memory': read,
  }).filter(([, items]) => items.length > 0);
  if (lists.length === 0)
    return (
      <p className="text-muted">
        {on
          ? 'The run kept and read no long-term item that you may see.'
          : 'Long-term memory is off in this run’s use case.'}
      </p>
    );
  return lists.map(([title, items]) => (
    <Card flush key={title} title={title}>
      <MemoryItems label={title} items={items} />
    </Card>
  ));
}

/** The run's structured state, grouped by the class of data that it is kept as. */
export function RunMemory({ id, explanation }: { id: string; explanation: Explanation }): ReactNode {
  const query = useQuery(trpc.runs.memory.queryOptions({ id }));
  // Memory holds a source's id alone. Its title is in the result that cited it.
  const titles = new Map(
    explanation.steps.flatMap(({ result }) => result?.sources ?? []).map(({ id, title }) => [id, title]),
  );
  return (
    <Loaded query={query}>
      {({ withheld, classes, working, longTerm }) => (
        <div className={clsx('grid grid-cols-1 gap-4 py-4', GUTTER)}>
          {withheld && <Callout>{WITHHELD[withheld]}</Callout>}
          {CLASSES.toReversed().map(([name, label]) => {
            const entries = working.filter(({ dataClass }) => dataClass === name);
            if (name === 'events' || entries.length === 0) return null;
            const { purpose, days } = classes[name];
            return (
              <Card
                flush
                key={name}
                title={`Working memory: ${label.toLowerCase()}`}
                description={`${purpose} Kept ${days > 0 ? `for ${countOf(days, 'day')} after` : 'until'} the run ends.`}
              >
                <ul className="divide-y">
                  {entries.map((entry) => (
                    <Entry
                      key={entry.stepId}
                      {...entry}
                      sources={entry.sources.map((source) => ({ ...source, title: titles.get(source.id) }))}
                    />
                  ))}
                </ul>
              </Card>
            );
          })}
          <LongTerm {...longTerm} />
        </div>
      )}
    </Loaded>
  );
}
