import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Fact, Facts } from '@/components/ui/card';
import { Copyable } from '@/components/ui/copy-button';
import { Input } from '@/components/ui/field';
import { EmptyState, Loaded } from '@/components/ui/states';

function Fields({ label, names }: { label: string; names: string[] }): ReactNode {
  return <Fact label={label}>{names.length > 0 ? <code>{names.join(', ')}</code> : 'Plain text'}</Fact>;
}

/** What a step can name, with the fields that its wires can use. */
export function SkillList(): ReactNode {
  const [text, setText] = useState('');
  const skills = useQuery(
    trpc.workflows.skills.queryOptions(
      { text },
      { placeholderData: keepPreviousData, meta: { live: ['registry'] } },
    ),
  );
  return (
    <div className="grid grid-cols-1 gap-1 p-4">
      <Input
        type="search"
        aria-label="Find a skill"
        placeholder="Find a skill"
        maxLength={200}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Loaded query={skills}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState title="No skills">
              {text ? 'Try part of an id or a name.' : 'Register an agent in the Catalog first.'}
            </EmptyState>
          ) : (
            <ul aria-label="Skills" className="divide-y">
              {items.map(({ key, name, takes, gives }) => (
                <li key={key} className="grid grid-cols-1 gap-1 py-2.5 wrap-anywhere">
                  <div className="flex flex-wrap items-center justify-between gap-x-3">
                    <span className="font-medium">{name}</span>
                    <Copyable text={key} label={`Copy ${key}`} />
                  </div>
                  <Facts className="text-xs">
                    <Fields label="Takes" names={takes} />
                    <Fields label="Gives" names={gives} />
                  </Facts>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </div>
  );
}
