import { useMutation } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { countText, intervalText } from '@/components/oversight/rate';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Progress } from '@/components/ui/progress';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { FATES } from '@/server/domain/release';
import { REASON_CODES } from '@/server/domain/review';
import { closing, type Candidate } from './standing';

type Evaluation = NonNullable<Candidate['evaluation']>;

function EvaluateDialog({ onClose }: { onClose: () => void }): ReactNode {
  const mayRead = useCan('content.read');
  const evaluate = useMutation(trpc.releases.evaluate.mutationOptions(closing(onClose)));
  return (
    <FormDialog
      title="Evaluate the candidate"
      description="The requests behind the newest 500 overrides are planned and gated again, under both releases. No action is taken. A model that plans is paid for."
      submitLabel="Evaluate"
      mutation={evaluate}
      onClose={onClose}
      onSubmit={(form) => evaluate.mutate({ callReads: form.has('callReads') })}
    >
      <Checkbox
        name="callReads"
        label="Call tier 1 steps again"
        disabled={!mayRead}
        hint={
          mayRead
            ? 'This tries the candidate’s agents and snapshot, as trial runs in your name. Otherwise recorded outputs are used.'
            : 'This needs leave to read content. Recorded outputs are used instead.'
        }
      />
    </FormDialog>
  );
}

function Result({ evaluation, problem }: { evaluation: Evaluation; problem: string | null }): ReactNode {
  const { passed, waiting, skipped, stale, cases } = evaluation;
  const done = passed.total + skipped;
  if (waiting > 0 && !stale)
    return (
      <div className="grid gap-2 p-4">
        <p>{countOf(waiting, 'case')} to go.</p>
        <Progress label="Evaluation" value={done / (done + waiting)} />
      </div>
    );
  return (
    <>
      <div className="p-4">
        <Callout
          tone={problem || passed.total === 0 ? 'warn' : 'ok'}
          title={problem ?? (passed.total > 0 ? 'It has passed the gate.' : 'The gate has tested nothing.')}
        >
          {passed.total > 0
            ? `${countText(passed)} cases pass (95% interval ${intervalText(passed)}).`
            : 'The evaluation set is empty. It grows as reviewers edit and reject proposals.'}
          {!problem &&
            passed.total === 0 &&
            ' Until then, only a canary can test a candidate, and promotion needs a reason.'}
          {skipped > 0 && ` The content of ${countOf(skipped, 'more case')} has gone.`}
        </Callout>
      </div>
      {cases.length > 0 && (
        <Table
          label="Cases that fail or differ"
          className="max-h-96 border-t"
          rows={cases}
          rowKey={({ id }) => id}
          columns={[
            {
              header: 'Override',
              cell: ({ runId, skillName, reason }) => (
                <>
                  <Link className="link font-medium" href={`/runs/${runId}`}>
                    {skillName}
                  </Link>
                  <p className="text-xs text-muted">{REASON_CODES[reason]}</p>
                </>
              ),
            },
            { header: 'Live release', className: 'max-md:hidden', cell: ({ live }) => FATES[live][1] },
            {
              header: 'Candidate',
              cell: ({ candidate, regression }) => (
                <span className="flex flex-wrap items-center gap-x-2">
                  {FATES[candidate][1]}
                  {regression && <Badge tone="danger">Regression</Badge>}
                </span>
              ),
            },
          ]}
        />
      )}
    </>
  );
}

export function Gate({
  candidate: { evaluation, gateProblem, canary },
}: {
  candidate: Candidate;
}): ReactNode {
  const mayManage = useCan('releases.manage');
  const [asking, setAsking] = useState(false);
  return (
    <Card
      flush
      title="2. Gate"
      description="What it would do with the requests whose proposals reviewers edited or rejected."
      actions={
        mayManage && (
          <Button
            icon={<FlaskConical />}
            disabledReason={canary?.endedAt === null && 'Its canary is running.'}
            onClick={() => setAsking(true)}
          >
            {evaluation ? 'Evaluate again' : 'Evaluate'}
          </Button>
        )
      }
    >
      {evaluation ? (
        <Result evaluation={evaluation} problem={gateProblem} />
      ) : (
        <EmptyState compact icon={<FlaskConical />} title="Not evaluated">
          It must pass before it gets a canary.
        </EmptyState>
      )}
      {asking && <EvaluateDialog onClose={() => setAsking(false)} />}
    </Card>
  );
}
