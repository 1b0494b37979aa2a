import { FileText, LoaderCircle, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { providerHref } from '@/components/catalog/provider-href';
import { useCan } from '@/components/client/viewer';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { CopyButton } from '@/components/ui/copy-button';
import { formatDay } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Progress } from '@/components/ui/progress';
import { STATUSES, shownStatus } from '@/components/ui/status';
import type { Source } from '@/server/domain/result';
import { Files } from './files';
import { Time } from '@/components/ui/time';
import { MODES } from '@/server/domain/priority-mode';
import { MarkWrong } from './mark-wrong';
import { Question } from './question';
import { ReviewNote } from './review-note';
import type { Run } from './types';

/** Where a run stands, for its requester: the answer, or what it waits for, or why there is none. */
export function Outcome({ run }: { run: Run }): ReactNode {
  const working = run.status === 'queued' || run.status === 'planning' || run.status === 'running';

  return (
    <div className="grid grid-cols-1 gap-4">
      <div aria-live="polite" className="grid grid-cols-1 gap-4 empty:hidden">
        {run.deferredUntil ? (
          <Callout title="This run waits for the next batch">
            It starts <Time at={run.deferredUntil} />, as its priority mode is “
            {MODES[run.priorityMode].label}”.
          </Callout>
        ) : (
          working && <Working run={run} />
        )}
        {shownStatus(run) === 'paused' && (
          <Callout tone="warn" title="This run is paused">
            Calls under way still return. No other starts until it is resumed.
          </Callout>
        )}

        {run.status === 'referred' && <p className="written text-base">{run.explanation}</p>}
        {run.endedAt && run.status !== 'completed' && run.status !== 'referred' && (
          <Callout tone={STATUSES[run.status].tone}>
            <p className="written">{run.explanation}</p>
          </Callout>
        )}
        {run.answer !== null && <Answer run={run} text={run.answer} />}
        {run.status === 'waiting_input' && !run.mine && !run.paused && (
          <Callout tone="warn">It waits for a reply from the requester.</Callout>
        )}
      </div>
      {run.withheld && <Withheld why={run.withheld} />}
      {run.endedAt && !run.withheld && run.request === null && (
        <p className="text-muted">
          {run.answer === null
            ? 'The content of this run has expired or been erased.'
            : 'This use case keeps no content, so the answer is about to be erased. Copy what you need.'}
        </p>
      )}
      {run.mine &&
        run.questions.map((question) => <Question key={question.id} runId={run.id} question={question} />)}
      {run.reviews
        .filter(({ kind, state }) => kind !== 'sample' && state !== 'withdrawn')
        .map((review) => (
          <ReviewNote key={review.id} run={run} review={review} />
        ))}
      {run.reason === 'nothing_fits' && !run.followedById && <Nearest run={run} />}
    </div>
  );
}

function Working({ run: { steps } }: { run: Run }): ReactNode {
  const done = steps.filter(({ status }) => ['completed', 'failed', 'skipped'].includes(status)).length;
  const current = steps.filter(({ status }) => status === 'running');
  return (
    <div className="grid gap-2.5">
      <p className="flex items-center gap-2">
        <LoaderCircle className="animate-spin text-accent" />
        {steps.length === 0
          ? 'Finding agents and planning…'
          : `${current.map(({ name }) => name).join(', ') || 'Working'}…`}
        {steps.length > 0 && (
          <span className="ml-auto whitespace-nowrap text-muted">
            {done} of {steps.length} done
          </span>
        )}
      </p>
      <Progress label="Steps done" value={steps.length > 0 ? done / steps.length : 0} />
      {current.map(
        ({ id, progress }) =>
          progress && (
            <p key={id} className="written line-clamp-2 text-muted">
              {progress}
            </p>
          ),
      )}
    </div>
  );
}

function Answer({ run, text }: { run: Run; text: string }): ReactNode {
  return (
    <>
      <article aria-label="Answer" className="written text-base">
        {text}
      </article>
      {run.fallback && (
        <Callout tone="warn">
          A fallback model wrote part of this answer, because the usual one failed.
        </Callout>
      )}
      {run.missing.length > 0 && (
        <Callout tone="warn" title="This answer is partial">
          {run.missing.map((sentence) => (
            <p key={sentence} className="mt-1">
              {sentence}
            </p>
          ))}
        </Callout>
      )}

      <Files files={run.files} />
      <Sources sources={run.sources} />
      <div className="-my-1 -ml-1.5 flex items-center gap-1">
        <CopyButton text={text} label="Copy the answer" />
        <MarkWrong run={run} />
      </div>
    </>
  );
}

export function Sources({ sources }: { sources: Source[] }): ReactNode {
  if (sources.length === 0) return null;
  return (
    <ul aria-label="Sources" className="flex flex-wrap gap-1.5">
      {sources.map(({ id, title, date }, index) => (
        <li
          key={index}
          title={id}
          className="flex max-w-full items-center gap-1.5 rounded-md border px-2 py-1 text-xs"
        >
          <FileText className="size-3.5 text-muted" />
          <span className="truncate">{title ?? id}</span>
          {date && <span className="whitespace-nowrap text-muted">{formatDay(date, true)}</span>}
        </li>
      ))}
    </ul>
  );
}

function Withheld({ why }: { why: NonNullable<Run['withheld']> }): ReactNode {
  return (
    <p className="flex gap-2 text-muted">
      <Lock className="mt-0.5" />
      {why === 'under_review'
        ? 'This run waits for a review that you could decide, so its content is in your queue and not here.'
        : 'The request and the answer are private to the requester. An admin can grant you access to content.'}
    </p>
  );
}

export function Nearest({ run: { nearest } }: { run: Pick<Run, 'nearest'> }): ReactNode {
  const [mayRegister, maySeeTools] = [useCan('agents.manage'), useCan('tools.read')];
  return (
    <section aria-label="Nearest skills" className="grid grid-cols-1 gap-2">
      <h3 className="text-xs font-medium text-muted">Nearest skills</h3>
      {nearest.length === 0 && <p className="text-muted">No skill came close.</p>}
      {nearest.map(({ capabilityId, agentId, agentName, skillName, isTool, why }) => {
        const href = (!isTool || maySeeTools) && providerHref(agentId, isTool);
        const name = (
          <>
            {skillName} <span className="font-normal text-muted">by {agentName}</span>
          </>
        );
        return (
          <div key={capabilityId} className="wrap-anywhere">
            {href ? (
              <Link href={href} className="font-medium hover:underline">
                {name}
              </Link>
            ) : (
              <p className="font-medium">{name}</p>
            )}
            <p className="text-muted">{why}</p>
          </div>
        );
      })}
      <div className="mt-1 flex flex-wrap gap-2">
        <ButtonLink href="/catalog" size="sm">
          Browse the catalog
        </ButtonLink>
        {mayRegister && (
          <ButtonLink href="/catalog/new" size="sm">
            Register an agent
          </ButtonLink>
        )}
      </div>
    </section>
  );
}
