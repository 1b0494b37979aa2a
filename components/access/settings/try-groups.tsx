import { useState, type ReactNode } from 'react';
import { useTeamOptions } from '@/components/client/use-teams';
import { Card, Fact, Facts } from '@/components/ui/card';
import { Field, Textarea } from '@/components/ui/field';
import { rulesFor, standingOf, type SignInPolicy } from '@/server/domain/sign-in';
import { Standing } from './standing';

export function TryGroups({ policy }: { policy: SignInPolicy }): ReactNode {
  const [text, setText] = useState('');
  // Ids are made in the order of time.
  const [oldestTeamId = ''] = useTeamOptions()
    .map(({ value }) => value)
    .sort();
  const groups = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const matched = new Set(rulesFor(policy, groups).map(({ group }) => group));
  return (
    <Card title="Try it" description="What someone would get under the settings on this page, saved or not.">
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Their groups" hint="One on each line. Capitals matter.">
          <Textarea className="font-mono" value={text} onChange={(event) => setText(event.target.value)} />
        </Field>
        <div role="status" aria-label="What they would get">
          <Facts>
            <Fact label="They get">
              <Standing {...standingOf(policy, groups, oldestTeamId)} />
            </Fact>
            <Fact label="Because of">{[...matched].join(', ') || 'No mapped group'}</Fact>
          </Facts>
        </div>
      </div>
    </Card>
  );
}
