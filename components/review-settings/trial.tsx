import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { useQueueOptions } from '@/components/client/use-queues';
import { Callout } from '@/components/ui/callout';
import { Stat } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { countOf, formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { optionsOf } from '@/components/ui/options';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';

type Trial = Outputs['queues']['tryRules'];

const FATES = { review: 'Waits for review', cleared: 'Cleared by a rule', passes: 'Needs no review' };

interface Props {
  trial: Trial;
  save: { isPending: boolean; error: unknown };
  unchanged: boolean;
  onSave: () => void;
  onClose: () => void;
}

/** What the rules would have done, and the one place from which they are saved. */
export function TrialDialog({ trial, save, unchanged, onSave, onClose }: Props): ReactNode {
  const { runs, calls, before, after, rules, changed, changes, clearedButFaulted } = trial;
  const errors = rules.reduce((sum, rule) => sum + rule.errors, 0);
  return (
    <FormDialog
      wide
      title={
        calls === 0
          ? 'There are no past actions to try'
          : `${formatCount(changed)} of ${countOf(calls, 'past action')} would fare differently`
      }
      description={
        calls === 0
          ? 'The rules are well formed, but no finished run of this use case has made a call.'
          : `From the latest ${countOf(runs, 'finished run')} of this use case. Nothing has been saved or run.`
      }
      submitLabel="Save rules"
      mutation={save}
      disabledReason={unchanged && 'These are the rules that are saved already.'}
      onSubmit={onSave}
      onClose={onClose}
    >
      {clearedButFaulted > 0 && (
        <Callout
          tone="danger"
          title={`${countOf(clearedButFaulted, 'action')} that a reviewer rejected or edited would have run unchecked`}
        />
      )}
      {errors > 0 && (
        <Callout
          tone="warn"
          title={`A rule fails on ${countOf(errors, 'action')}, which would wait for review`}
        >
          The usual cause is an argument that some skills lack. Test for it first with{' '}
          <code>has(args.name)</code>.
        </Callout>
      )}
      {calls > 0 && (
        <div className="grid grid-cols-3 gap-2">
          {optionsOf(FATES).map(({ value, label }) => (
            <Stat
              key={value}
              label={label}
              value={formatCount(after[value])}
              note={after[value] === before[value] ? 'No change' : `From ${formatCount(before[value])}`}
            />
          ))}
        </div>
      )}
      {calls > 0 && rules.length > 0 && (
        <Table
          label="Matches of each rule"
          className="rounded-lg border"
          rows={rules}
          rowKey={({ name }) => name}
          columns={[
            { header: 'Rule', cell: ({ name }) => <span className="wrap-anywhere">{name}</span> },
            { header: 'Matched', numeric: true, cell: ({ matched }) => formatCount(matched) },
            { header: 'Errors', numeric: true, cell: (rule) => formatCount(rule.errors) },
          ]}
        />
      )}
      {changes.length > 0 && (
        <Table
          label="Actions that would fare differently"
          className="max-h-56 rounded-lg border"
          rows={changes}
          rowKey={(_, index) => index}
          columns={[
            {
              header: changed > changes.length ? `Latest ${changes.length} changes` : 'Action',
              cell: ({ runId, skillName, at }) => (
                <>
                  <Link href={`/runs/${runId}`} target="_blank" className="link">
                    {skillName}
                  </Link>
                  <Time at={at} className="block text-xs text-muted" />
                </>
              ),
            },
            { header: 'Saved rules', cell: (change) => <Fate {...change.before} /> },
            { header: 'These rules', cell: (change) => <Fate {...change.after} /> },
          ]}
        />
      )}
    </FormDialog>
  );
}

function Fate({ fate, rule, queue, approvers, priority }: Trial['changes'][number]['after']): ReactNode {
  const queueName = useQueueOptions().find(({ value }) => value === queue)?.label ?? queue;
  const details = [
    rule && `“${rule}”`,
    queueName,
    priority && `${priority} priority`,
    approvers && countOf(approvers, 'approver'),
  ];
  return (
    <>
      <p>{FATES[fate]}</p>
      <p className="text-xs text-muted">{details.filter(Boolean).join(' · ')}</p>
    </>
  );
}
