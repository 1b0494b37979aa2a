import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { Arguments } from '@/components/ui/arguments';
import { Badge, TierBadge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Fact, Facts } from '@/components/ui/card';
import { countOf, formatDuration, formatPercent } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Money } from '@/components/ui/money';
import { Progress } from '@/components/ui/progress';
import { StatusBadge } from '@/components/ui/status';
import { labelOf } from '@/server/domain/fields';
import type { JsonObject } from '@/server/domain/json';
import { describeReason } from '@/server/domain/run-status';
import { Sources } from './outcome';
import { Rerun } from './rerun';
import { Section } from './section';
import { describeSpan, intervalOf } from './spans';
import type { Run, Step, StepStory } from './types';

type Candidate = StepStory['candidates'][number];

const reputationOf = ({ reputation, samples }: Candidate): string =>
  samples === 0 ? 'Neutral, no calls yet' : `${reputation.toFixed(2)} over ${countOf(samples, 'call')}`;

export function StepDetail({
  run,
  step,
  story,
  onClose,
}: {
  run: Run;
  step: Step;
  story: StepStory;
  onClose: () => void;
}): ReactNode {
  const top = useRef<HTMLElement>(null);
  useEffect(() => void top.current?.scrollIntoView({ block: 'nearest' }), [step.id]);
  const [winner] = story.candidates;
  const latencyMs = story.spans.findLast((span) => span.latencyMs !== null)?.latencyMs ?? null;
  return (
    <>
      <header ref={top} className="grid grid-cols-1 gap-3 border-b p-4">
        <div className="flex items-start gap-2">
          <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">
            <h2 className="text-base font-semibold wrap-anywhere">{step.name}</h2>
            <StatusBadge status={step.status} />
            <TierBadge tier={step.tier} />
          </div>
          <Button variant="ghost" size="sm" icon={<X />} aria-label="Close the step" onClick={onClose} />
        </div>
        {step.reason && (
          <Callout tone={step.status === 'failed' ? 'danger' : 'neutral'} title={describeReason(step.reason)}>
            {story.detail}
          </Callout>
        )}
        {step.status === 'running' && step.progress && <p className="written text-muted">{step.progress}</p>}
        <Facts>
          <Fact label="Agent">
            {step.agentId ? (
              <>
                <Link
                  href={story?.toolId ? `/tools/${story.toolId}` : `/catalog/${step.agentId}`}
                  className="link"
                >
                  {step.agentName}
                </Link>{' '}
                <span className="text-muted">version {story.version}</span>
              </>
            ) : (
              'None chosen'
            )}
          </Fact>
          {winner && <Fact label="Reputation">{reputationOf(winner)}</Fact>}
          <Fact label="Cost">
            <Money usd={step.costUsd} />
            {story.leftUsd !== null && (
              <span className="text-muted">
                , leaving <Money usd={story.leftUsd} />
              </span>
            )}
          </Fact>
          {latencyMs !== null && <Fact label="Latency">{formatDuration(latencyMs)}</Fact>}
          <Fact label="Attempts">{step.attempts}</Fact>
          {story.result?.confidence !== undefined && (
            <Fact label="Confidence">{formatPercent(story.result.confidence)}</Fact>
          )}
        </Facts>
        <Rerun run={run} from={step} />
      </header>
      {winner && (
        <Section title="Why this agent">
          <Candidates candidates={story.candidates} />
        </Section>
      )}
      {story.result && (
        <Section title="Result">
          <Message message={story.result} schema={story.outputSchema} />
          <Sources sources={story.result.sources} />
        </Section>
      )}
      {story.input && (
        <Section title={step.attempts > 0 ? 'What it was sent' : 'What was proposed'}>
          <Message message={story.input} schema={story.inputSchema} />
        </Section>
      )}
      {story.spans.length > 1 && (
        <Section title="Attempts and waits">
          <ol className="grid gap-1.5">
            {story.spans.map((span, index) => {
              const { from, to } = intervalOf(span, 0);
              return (
                <li key={index} className="flex justify-between gap-3">
                  {describeSpan(span)}
                  <span className="whitespace-nowrap text-muted">{span.to && formatDuration(to - from)}</span>
                </li>
              );
            })}
          </ol>
        </Section>
      )}
    </>
  );
}

function Candidates({ candidates }: { candidates: Candidate[] }): ReactNode {
  return (
    <ol className="grid grid-cols-1 gap-3">
      {candidates.map((candidate, index) => (
        <li key={candidate.capabilityId} className="grid grid-cols-1 gap-1.5">
          <p className="flex items-center gap-2">
            <span className="truncate font-medium">{candidate.agentName}</span>
            {index === 0 && (
              <Badge tone="accent">{candidates.length === 1 ? 'Only candidate' : 'Chosen'}</Badge>
            )}
            <span className="ml-auto font-medium">{candidate.score.toFixed(2)}</span>
          </p>
          <Progress
            label={`Score of ${candidate.agentName}`}
            value={candidate.score}
            className={index > 0 ? 'grayscale' : undefined}
          />
          <p className="text-xs text-muted">
            Match {candidate.match.toFixed(2)} · Reputation {candidate.reputation.toFixed(2)} (
            {countOf(candidate.samples, 'call')}) · Budget fit {candidate.budgetFit.toFixed(2)}
            {candidate.note && ` · ${labelOf(candidate.note)}`}
          </p>
        </li>
      ))}
    </ol>
  );
}

function Message(props: {
  message: { text: string; data: JsonObject | null; files?: { name: string }[] };
  schema: JsonObject | null;
}): ReactNode {
  const { text, data, files = [] } = props.message;
  const repeated = Object.values(data ?? {}).includes(text);
  return (
    <>
      {text && !repeated && <p className="written">{text}</p>}
      {files.length > 0 && (
        <p className="written text-muted">
          With {countOf(files.length, 'file')}: {files.map(({ name }) => name).join(', ')}
        </p>
      )}
      {data && (
        <div className="rounded-lg border p-3">
          <Arguments value={data} schema={props.schema} />
        </div>
      )}
    </>
  );
}
