import { ArrowUp, Plus, Users, X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { useTeamOptions } from '@/components/client/use-teams';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Checkbox, Input, Select } from '@/components/ui/field';
import { EmptyState } from '@/components/ui/states';
import { labelOf } from '@/server/domain/fields';
import { ROLES } from '@/server/domain/roles';
import type { GroupRule } from '@/server/domain/sign-in';
import type { SsoStatus } from './provider-card';

interface Props {
  rules: GroupRule[];
  seen: SsoStatus['groups'];
  onChange: (rules: GroupRule[]) => void;
}

export function Rules({ rules, seen, onChange }: Props): ReactNode {
  const listId = useId();
  const teams = [{ value: '', label: 'No team' }, ...useTeamOptions()];
  const sizeOf = (group: string): string => {
    const people = seen.find(({ name }) => name === group.trim())?.people;
    return people
      ? `${people} ${people === 1 ? 'person has' : 'people have'} signed in with it`
      : 'Nobody has signed in with it yet';
  };
  return (
    <Card
      flush
      title="Groups"
      description="A person gets the roles and teams of all their groups. The first team in this list is their home team, which pays for their runs."
      actions={
        <Button icon={<Plus />} onClick={() => onChange([...rules, { group: '', roles: [], teamId: null }])}>
          Add group
        </Button>
      }
    >
      <datalist id={listId}>
        {seen.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {rules.length === 0 && (
        <EmptyState compact icon={<Users />} title="No group is mapped">
          Add the one that your admins are in first.
        </EmptyState>
      )}
      {rules.map((rule, index) => {
        const set = (change: Partial<GroupRule>): void => onChange(rules.with(index, { ...rule, ...change }));
        const others = rules.toSpliced(index, 1);
        return (
          <div
            key={index}
            role="group"
            aria-label={`Rule ${index + 1}`}
            className="grid grid-cols-1 gap-2 border-b px-4 py-3 last:border-0"
          >
            <div className="flex flex-wrap items-center gap-2">
              <Input
                aria-label="Group"
                placeholder="Group name or id"
                list={listId}
                maxLength={500}
                required
                className="min-w-40 flex-1 font-mono max-md:basis-full"
                value={rule.group}
                onChange={(event) => set({ group: event.target.value })}
              />
              <Select
                aria-label="Team"
                className="w-48 max-md:flex-1"
                options={teams}
                value={rule.teamId ?? ''}
                onChange={(id) => set({ teamId: id || null })}
              />
              <Button
                variant="ghost"
                icon={<ArrowUp />}
                aria-label="Move up"
                disabledReason={index === 0 && 'It is the first.'}
                onClick={() => onChange(others.toSpliced(index - 1, 0, rule))}
              />
              <Button variant="ghost" icon={<X />} aria-label="Remove" onClick={() => onChange(others)} />
            </div>
            <div className="flex flex-wrap items-center gap-x-4">
              {ROLES.map((role) => (
                <Checkbox
                  key={role}
                  label={labelOf(role)}
                  checked={rule.roles.includes(role)}
                  onChange={(on) =>
                    set({ roles: ROLES.filter((one) => (one === role ? on : rule.roles.includes(one))) })
                  }
                />
              ))}
              {rule.group && <span className="text-xs text-muted md:ml-auto">{sizeOf(rule.group)}</span>}
            </div>
          </div>
        );
      })}
    </Card>
  );
}
