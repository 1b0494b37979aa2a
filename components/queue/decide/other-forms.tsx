import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useAgentOptions } from '@/components/client/use-agents';
import { useViewer } from '@/components/client/viewer';
import { Field, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import type { Move } from '../types';
import { NoteField, Panel, noteOf, type FormProps } from './panel';

interface Wording {
  title: string;
  description: string;
  submitLabel: string;
  /** With a label, the words are required. */
  label?: string;
  move(note: string | undefined): Move;
}

const plain =
  (action: 'happened' | 'did_not_happen' | 'close') =>
  (note?: string): Move => ({ type: 'decide', choice: { action, note } });

const WORDINGS = {
  ask: {
    title: 'Ask the requester',
    description: 'You get a notice when they reply. The item stays open and its clock keeps running.',
    submitLabel: 'Send question',
    label: 'Question',
    move: (text = '') => ({ type: 'ask', text }),
  },
  escalate: {
    title: 'Escalate',
    description: 'It goes to the leads and the next step of the queue’s chain. You can no longer decide it.',
    submitLabel: 'Escalate',
    label: 'What should they look at?',
    move: (text = '') => ({ type: 'escalate', text }),
  },
  answer: {
    title: 'Answer the requester',
    description: 'They see your answer on their request.',
    submitLabel: 'Send answer',
    label: 'Answer',
    move: (note = '') => ({ type: 'decide', choice: { action: 'answer', note } }),
  },
  close: {
    title: 'Close without an answer',
    description: 'The requester is told, with your note.',
    submitLabel: 'Close the request',
    move: plain('close'),
  },
  happened: {
    title: 'It happened',
    description: 'The step counts as done, and is not sent again.',
    submitLabel: 'Confirm it happened',
    move: plain('happened'),
  },
  did_not_happen: {
    title: 'It did not happen',
    description: 'Be sure: if it did happen and is then tried again, it happens twice.',
    submitLabel: 'Confirm it did not happen',
    move: plain('did_not_happen'),
  },
} satisfies Record<string, Wording>;

/** The moves that take nothing but words. */
export function WordsForm({
  kind,
  item: _item,
  onMove,
  ...panel
}: FormProps & { kind: keyof typeof WORDINGS }): ReactNode {
  const { label, move, ...wording }: Wording = WORDINGS[kind];
  return (
    <Panel {...panel} {...wording} onSubmit={(form) => onMove(move(noteOf(form)))}>
      <NoteField label={label} required={Boolean(label)} />
    </Panel>
  );
}

export function RerunForm({ item, onMove, ...panel }: FormProps): ReactNode {
  const nearest = new Map(
    item.nearest
      .filter(({ isTool }) => !isTool)
      .map(({ agentId, agentName }) => [agentId, `${agentName} (came close)`]),
  );
  const options = [
    { value: '', label: 'Choose an agent' },
    ...[...nearest].map(([value, label]) => ({ value, label })),
    ...useAgentOptions().filter(({ value }) => !nearest.has(value)),
  ];
  return (
    <Panel
      {...panel}
      title="Run again with an agent"
      description="A new run starts for the requester, with their permissions and the usual review."
      submitLabel="Run again"
      onSubmit={(form) =>
        onMove({
          type: 'decide',
          choice: { action: 'rerun', agentId: textOf(form, 'agentId'), note: noteOf(form) },
        })
      }
    >
      <Field label="Agent">
        <Select name="agentId" required options={options} />
      </Field>
      <NoteField />
    </Panel>
  );
}

export function ReassignForm({ item, onMove, ...panel }: FormProps): ReactNode {
  const viewer = useViewer();
  const { data } = useQuery(trpc.reviews.assignees.queryOptions({ id: item.id }));
  // A lead may take an item over from whoever holds it.
  const people = data?.items.filter(({ id }) => id !== (item.holder?.id ?? viewer.id)) ?? [];
  const nobody = Boolean(data) && people.length === 0 && 'Nobody else can review this item now.';
  return (
    <Panel
      {...panel}
      title="Reassign"
      description="They get a notice. If they leave it, it returns to the queue."
      submitLabel="Reassign"
      disabledReason={nobody}
      onSubmit={(form) => onMove({ type: 'reassign', personId: textOf(form, 'personId') })}
    >
      <Field label="Reviewer" hint={nobody}>
        <Select
          name="personId"
          required
          options={[
            { value: '', label: 'Choose a reviewer' },
            ...people.map(({ id, name }) => ({ value: id, label: name })),
          ]}
        />
      </Field>
    </Panel>
  );
}
