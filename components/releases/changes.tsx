import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Callout } from '@/components/ui/callout';
import { Differences } from '@/components/ui/differences';
import { Loaded } from '@/components/ui/states';

type Change = Outputs['releases']['compare']['items'][number];

const depthOf = (line: string): number => line.search(/[^ -]/);

/** The lines of YAML that the other side lacks, under the keys that they stand in. */
function excerpt(text: string | null, other: string | null): string | null {
  if (text === null || other === null) return text;
  const [lines, shared] = [text.split('\n'), new Set(other.split('\n'))];
  const kept = new Set<number>();
  for (const [at, line] of lines.entries()) {
    if (shared.has(line)) continue;
    kept.add(at);
    for (let above = at - 1, depth = depthOf(line); above >= 0 && depth > 0; above--) {
      const own = depthOf(lines[above] ?? '');
      if (own < 0 || own >= depth) continue;
      kept.add(above);
      depth = own;
    }
  }
  return lines.filter((_, at) => kept.has(at)).join('\n');
}

/** Where lines have only moved, or one side has only gained some, both are shown whole. */
function shortened({ subject, before, after }: Change): Pick<Change, 'subject' | 'before' | 'after'> {
  const [was, is] = [excerpt(before, after), excerpt(after, before)];
  return was === '' || is === '' ? { subject, before, after } : { subject, before: was, after: is };
}

export function Changes({ changes, labels }: { changes: Change[]; labels: [string, string] }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-3">
      {changes.map(
        ({ kind, key, subject, problem }) =>
          problem && (
            <Callout key={`${kind} ${key}`} tone="warn" title={subject}>
              {problem}
            </Callout>
          ),
      )}
      <Differences changes={changes.map(shortened)} labels={labels} />
    </div>
  );
}

export function Comparison({ from, to }: { from: number; to: number }): ReactNode {
  const query = useQuery(trpc.releases.compare.queryOptions({ from, to }));
  return (
    <Loaded query={query}>
      {({ items }) =>
        items.length > 0 ? (
          <Changes changes={items} labels={[`Release ${from}`, `Release ${to}`]} />
        ) : (
          <p className="text-muted">
            Releases {from} and {to} name the same combination.
          </p>
        )
      }
    </Loaded>
  );
}
