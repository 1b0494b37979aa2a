import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Badge, TierBadge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { reveal } from '@/components/ui/reveal';
import { StatusBadge } from '@/components/ui/status';
import { Sources, Values } from './values';

type Replayed = Outputs['evidence']['replay'];
type Step = Replayed['steps'][number];

const SIDES = [
  ['original', 'What happened'],
  ['replayed', 'In the replay'],
] as const;

function SideBySide({ children }: { children: (side: 'original' | 'replayed') => ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-4 md:grid-cols-2">
      {SIDES.map(([side, label]) => (
        <div key={side} role="group" aria-label={label} className="grid grid-cols-1 content-start gap-2">
          <p className="text-xs font-medium text-muted">{label}</p>
          {children(side)}
        </div>
      ))}
    </div>
  );
}

function noteOn({ differs, origin, replayed }: Step): string | undefined {
  if (origin === 'recorded' && differs.includes('input'))
    return 'It was not called again, so its recorded output answers the old input.';
  if (replayed?.status === 'running')
    return 'It would be sent here. There is no recorded output, so the replay stops.';
  if (replayed?.status === 'waiting_review' && differs.length > 0)
    return 'Nobody decided on these arguments, so the replay stops.';
  return undefined;
}

function StepPaths({ step, parts }: { step: Step; parts: boolean }): ReactNode {
  const { name, tier, differs, origin } = step;
  const badges = (
    <>
      {parts && <Badge tone="danger">Paths part here</Badge>}
      {differs.includes('input') && <Badge tone="warn">Input changed</Badge>}
      {origin === 'replaced' && <Badge tone="accent">Output replaced</Badge>}
      {origin === 'called_again' && <Badge tone="accent">Called again</Badge>}
      {differs.length === 0 && <Badge tone="ok">Same</Badge>}
      <TierBadge tier={tier} />
    </>
  );
  return (
    <Card title={name} description={noteOn(step)} actions={badges} flush={differs.length === 0}>
      {differs.length > 0 && (
        <SideBySide>
          {(side) => {
            const path = step[side];
            if (!path) return <p className="text-muted">Not in the plan.</p>;
            return (
              <>
                <p className="flex flex-wrap items-center gap-2">
                  <StatusBadge status={path.status} /> {path.gate}. {path.explanation}
                </p>
                {(['input', 'output'] as const).map((aspect) => {
                  const value = differs.includes(aspect) && path[aspect];
                  return (
                    value && (
                      <div key={aspect} className="rounded-md bg-subtle p-3">
                        <p className="mb-1 text-xs text-muted">{aspect === 'input' ? 'Input' : 'Output'}</p>
                        <Values value={value} withText={aspect === 'output' || undefined} />
                        {aspect === 'output' && path.output && path.output.sources.length > 0 && (
                          <>
                            <p className="mt-2 text-xs text-muted">Sources</p>
                            <Sources sources={path.output.sources} />
                          </>
                        )}
                      </div>
                    )
                  );
                })}
              </>
            );
          }}
        </SideBySide>
      )}
    </Card>
  );
}

export function Paths({ replay }: { replay: Replayed }): ReactNode {
  const parting = replay.steps.find(({ stepId }) => stepId === replay.partsAt);
  return (
    <div className="grid grid-cols-1 gap-4">
      <div role="status" ref={reveal} className="scroll-my-4">
        <Callout
          tone={parting ? 'warn' : 'ok'}
          title={parting ? `The paths part at “${parting.name}”.` : 'The replay takes the same path.'}
        />
      </div>
      {replay.steps.map((step) => (
        <StepPaths key={step.stepId} step={step} parts={step === parting} />
      ))}
      <Card title="End">
        <SideBySide>
          {(side) => (
            <>
              <p className="flex flex-wrap items-center gap-2">
                <StatusBadge status={replay[side].status} /> {replay[side].explanation} Release{' '}
                {replay[side].release}.
              </p>
              <p className="written">{replay[side].answer}</p>
            </>
          )}
        </SideBySide>
      </Card>
    </div>
  );
}
