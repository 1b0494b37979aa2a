import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Input } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import { followName } from '@/components/ui/key-from';
import { optionsOf } from '@/components/ui/options';
import { Picker } from '@/components/ui/picker';
import { toast } from '@/components/ui/toast';
import { DEFAULT_QUEUE, MAX_SEED_RATE, type Queue } from '@/server/domain/queue';
import { PRIORITIES } from '@/server/domain/review';
import { CalendarFields, calendarProblem } from './calendar-fields';
import { MinutesField, PercentField } from './inputs';
import { FormFoot, Part } from './long-form';
import { Repeated } from './repeated';

export type KeyedQueue = Queue & { key: string };

interface Props {
  initial: KeyedQueue;
  isNew: boolean;
  takenKeys: string[];
  onClose: () => void;
}

export function QueueForm({ initial, isNew, takenKeys, onClose }: Props): ReactNode {
  const [queue, setQueue] = useState(initial);
  const set = (changes: Partial<KeyedQueue>): void => setQueue({ ...queue, ...changes });
  const [retiring, setRetiring] = useState(false);
  const isAdmin = useCan('policy.manage');
  const teams = useTeamOptions();
  const reviewers = useQuery(trpc.queues.reviewers.queryOptions()).data?.items ?? [];
  const save = useMutation(
    trpc.queues.save.mutationOptions({
      meta: { inlineError: true, untilFresh: true },
      onSuccess({ version }) {
        toast(`Saved ${queue.name} as version ${version}.`);
        onClose();
      },
    }),
  );
  const taken = isNew && takenKeys.includes(queue.key) && 'Another queue has this key.';
  const unfinished =
    taken ||
    (queue.escalation.some(({ personIds }) => personIds.length === 0) &&
      'Each step of the chain needs a person.') ||
    calendarProblem(queue.calendar);
  const members = reviewers.filter(({ teamIds }) => teamIds.some((id) => queue.teamIds.includes(id)));
  const whoWorks =
    queue.teamIds.length === 0
      ? 'With no team, each item goes to the reviewers of its requester’s team.'
      : members.length > 0 && `Members: ${members.map(({ name }) => name).join(', ')}.`;

  return (
    <Card
      flush
      title={isNew ? 'New queue' : `Edit ${initial.name}`}
      description="Items that are already open keep the clock that they were given."
    >
      <Form className="gap-y-0" onSubmit={() => !unfinished && save.mutate(queue)}>
        <Part
          title="Name and members"
          about="The reviewers and leads of its teams work a queue. Admins can work every queue."
        >
          <div className="grid gap-4 sm:grid-cols-2">
            <Field label="Name">
              <Input
                required
                maxLength={100}
                value={queue.name}
                onChange={({ target: { value: name } }) =>
                  set({ name, key: isNew ? followName(queue.key, queue.name, name) : queue.key })
                }
              />
            </Field>
            <Field
              label="Key"
              error={taken || null}
              hint="For rules and the API. It cannot be changed later."
            >
              <Input
                required
                maxLength={64}
                disabled={!isNew}
                value={queue.key}
                onChange={({ target }) => set({ key: target.value })}
              />
            </Field>
          </div>
          <Field
            label="Teams"
            hint={[whoWorks, !isNew && !isAdmin && 'Only an admin can change the teams.']
              .filter(Boolean)
              .join(' ')}
          >
            <Picker
              placeholder="Add a team"
              unknownLabel="Unknown team"
              options={teams}
              values={queue.teamIds}
              disabled={!isNew && !isAdmin}
              onChange={(teamIds) => set({ teamIds })}
            />
          </Field>
        </Part>
        <Part title="Targets" about="How soon an item of each priority should be decided, in business time.">
          <div className="flex flex-wrap gap-4">
            {optionsOf(PRIORITIES).map(({ value, label }) => (
              <MinutesField
                key={value}
                label={label}
                value={queue.targetMinutes[value]}
                onChange={(minutes) => set({ targetMinutes: { ...queue.targetMinutes, [value]: minutes } })}
              />
            ))}
          </div>
          <PercentField
            label="Warn reviewers at"
            hint="Of the target."
            min={0.1}
            max={0.95}
            value={queue.warnAtShare}
            onChange={(warnAtShare) => set({ warnAtShare })}
          />
        </Part>
        <Part
          title="Business hours"
          about="Outside these hours, and on holidays, every clock of the queue stands still."
        >
          <CalendarFields calendar={queue.calendar} onChange={(calendar) => set({ calendar })} />
        </Part>
        <Part
          title="Escalation and expiry"
          about="Who is brought in when an item is late. An item that expires is never executed."
        >
          <Repeated
            noun="step"
            max={10}
            rows={queue.escalation}
            blank={{ afterMinutes: (queue.escalation.at(-1)?.afterMinutes ?? 0) + 60, personIds: [] }}
            onChange={(escalation) => set({ escalation })}
          >
            {(step, row) => (
              <div className="flex flex-wrap items-end gap-x-4 gap-y-3 rounded-lg border p-3">
                <MinutesField
                  label="Once overdue by"
                  min={0}
                  value={step.afterMinutes}
                  onChange={(afterMinutes) => row.set({ afterMinutes })}
                />
                <Field label="Bring in" className="flex-1 basis-44">
                  <Picker
                    placeholder="Add a person"
                    unknownLabel="Someone outside your teams"
                    options={reviewers.map(({ id, name }) => ({ value: id, label: name }))}
                    values={step.personIds}
                    onChange={(personIds) => row.set({ personIds })}
                  />
                </Field>
                {row.removeButton}
              </div>
            )}
          </Repeated>
          <div className="grid gap-4 sm:grid-cols-2">
            <MinutesField
              label="Expire once overdue by"
              hint="In business time."
              value={queue.expireAfterMinutes}
              onChange={(expireAfterMinutes) => set({ expireAfterMinutes })}
            />
            <MinutesField
              label="An approval is good for"
              hint="By the wall clock, from decision to execution."
              value={queue.approvalValidMinutes}
              onChange={(approvalValidMinutes) => set({ approvalValidMinutes })}
            />
          </div>
        </Part>
        <Part
          title="Seeding"
          about="Planted items with a known answer show whether review is real. They can never execute."
        >
          <PercentField
            label="Seed rate"
            hint="Of the items that reviewers see. 0 turns seeding off."
            max={MAX_SEED_RATE}
            value={queue.seedRate}
            onChange={(seedRate) => set({ seedRate })}
          />
          <Checkbox
            label="Require a second approver as soon as a reviewer is flagged"
            hint="Otherwise a lead decides that on the Oversight screen."
            checked={queue.secondApproverWhenFlagged}
            onChange={(secondApproverWhenFlagged) => set({ secondApproverWhenFlagged })}
          />
        </Part>
        <FormFoot error={save.error}>
          <Button type="submit" variant="primary" busy={save.isPending} disabledReason={unfinished}>
            Save queue
          </Button>
          <Button onClick={onClose}>Cancel</Button>
          {!isNew && isAdmin && queue.key !== DEFAULT_QUEUE && (
            <Button variant="ghost" className="ml-auto" onClick={() => setRetiring(true)}>
              Retire
            </Button>
          )}
        </FormFoot>
      </Form>
      {retiring && <RetireDialog queue={initial} onClose={() => setRetiring(false)} onRetired={onClose} />}
    </Card>
  );
}

function RetireDialog({
  queue,
  onClose,
  onRetired,
}: {
  queue: KeyedQueue;
  onClose: () => void;
  onRetired: () => void;
}): ReactNode {
  const retire = useMutation(
    trpc.queues.retire.mutationOptions({ meta: { inlineError: true }, onSuccess: onRetired }),
  );
  return (
    <FormDialog
      danger
      title={`Retire ${queue.name}?`}
      description="It must be empty, and no rule may send items to it. Its past decisions stay on record."
      submitLabel="Retire queue"
      mutation={retire}
      onClose={onClose}
      onSubmit={() => retire.mutate({ key: queue.key })}
    />
  );
}
