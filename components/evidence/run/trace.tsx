import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import {
  BookOpen,
  Forward,
  ListTree,
  MessageSquareText,
  Scale,
  Send,
  Signature,
  UserCheck,
  Zap,
} from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { CitedDocument } from '@/components/knowledge/cited-document';
import { NODE, edgesOf, positionsOf } from '@/components/run/layout-graph';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field, Select } from '@/components/ui/field';
import { reveal } from '@/components/ui/reveal';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { setUrlParams, useUrlState } from '@/components/ui/use-url-state';
import { runsCiting } from './values';

type Node = Outputs['evidence']['trace']['nodes'][number];

const KINDS: Record<Node['kind'], [string, ReactNode]> = {
  effect: ['Effect', <Zap key="icon" />],
  call: ['Call', <Send key="icon" />],
  approval: ['Decision', <UserCheck key="icon" />],
  policy: ['Policy', <Scale key="icon" />],
  proposal: ['Proposal', <Signature key="icon" />],
  handoff: ['Handoff', <Forward key="icon" />],
  source: ['Source', <BookOpen key="icon" />],
  plan: ['Plan', <ListTree key="icon" />],
  request: ['Request', <MessageSquareText key="icon" />],
};

/** The graph narrows to this share of its width before it scrolls. */
const TIGHTEST = 0.6;

/** The trunk of a graph that scrolls is in its middle. */
function centre(frame: HTMLElement | null): void {
  frame?.scrollTo({ left: (frame.scrollWidth - frame.clientWidth) / 2 });
}

/** The effect is at the top, and each line leads down to a cause. A phone lists the same nodes. */
function Graph({ nodes, selectedId }: { nodes: Node[]; selectedId: string }): ReactNode {
  const outline = nodes.map(({ id }) => ({
    id,
    after: nodes.filter(({ after }) => after.includes(id)).map((later) => later.id),
  }));
  const positions = positionsOf(outline);
  const placeOf = (id: string): { x: number; y: number } =>
    positions[nodes.findIndex((node) => node.id === id)] ?? { x: 0, y: 0 };
  const width = Math.max(...positions.map(({ x }) => x)) + NODE.width;
  const height = Math.max(...positions.map(({ y }) => y)) + NODE.height;
  const boxOf = (id: string): CSSProperties => ({
    top: placeOf(id).y,
    left: `${(100 * placeOf(id).x) / width}%`,
    width: `${(100 * NODE.width) / width}%`,
    height: NODE.height,
  });
  return (
    <div ref={centre} className="overflow-x-auto rounded-lg border bg-subtle p-2 md:p-4">
      <div
        className="relative mx-auto max-md:contents"
        style={{ maxWidth: width, minWidth: width * TIGHTEST, height }}
      >
        <svg
          aria-hidden
          viewBox={`0 0 ${width} ${height}`}
          preserveAspectRatio="none"
          className="absolute size-full max-md:hidden"
        >
          {edgesOf(outline).map(({ source, target }) => {
            const [from, to] = [placeOf(source), placeOf(target)];
            const [x1, y1, x2, y2] = [
              from.x + NODE.width / 2,
              from.y + NODE.height,
              to.x + NODE.width / 2,
              to.y,
            ];
            const path = `M${x1} ${y1} C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}`;
            return (
              <path
                key={`${source} ${target}`}
                d={path}
                fill="none"
                stroke="var(--color-control)"
                strokeWidth={1.25}
                vectorEffect="non-scaling-stroke"
              />
            );
          })}
        </svg>
        <ol aria-label="From the effect back to the request" className="grid grid-cols-1 gap-2">
          {nodes.toReversed().map(({ id, kind, title, text, runId }) => (
            <li key={id} className="max-md:size-auto! md:absolute" style={boxOf(id)}>
              <button
                type="button"
                aria-pressed={id === selectedId}
                onClick={() => setUrlParams({ node: id })}
                className={clsx(
                  'flex size-full items-center gap-2.5 rounded-lg border bg-surface px-3 text-left shadow-card max-md:py-2',
                  id === selectedId ? 'border-accent' : 'border-line-strong hover:border-control',
                )}
              >
                <span className="text-muted">{KINDS[kind][1]}</span>
                <span className="min-w-0">
                  <span className="block text-xs text-muted">
                    {KINDS[kind][0]}
                    {runId && ' · earlier run'}
                  </span>
                  <span title={title} className="line-clamp-2 font-medium wrap-anywhere md:leading-4">
                    {title}
                  </span>
                  <span className="block text-xs text-muted wrap-anywhere md:hidden">{text}</span>
                </span>
              </button>
            </li>
          ))}
        </ol>
      </div>
    </div>
  );
}

function Detail({ node, day }: { node: Node; day: string | undefined }): ReactNode {
  const { kind, title, text, at, sourceId, versionId, runId } = node;
  return (
    <Card title={`${KINDS[kind][0]}: ${title}`} description={at && <Time at={at} seconds />}>
      <div className="grid justify-items-start gap-3 wrap-anywhere">
        <p>{text}</p>
        {sourceId !== undefined && <CitedDocument id={sourceId} day={day} />}
        {sourceId !== undefined && (
          <ButtonLink href={runsCiting(sourceId)}>Every run that cited it</ButtonLink>
        )}
        {runId && (
          <ButtonLink href={`/evidence/runs/${runId}`}>The earlier run that this belongs to</ButtonLink>
        )}
        {versionId && (
          <ButtonLink href={`/evidence?versionId=${versionId}`}>Every run of this agent version</ButtonLink>
        )}
      </div>
    </Card>
  );
}

export function Trace({ id }: { id: string }): ReactNode {
  const [step] = useUrlState('step');
  const [nodeId] = useUrlState('node');
  const query = useQuery(trpc.evidence.trace.queryOptions({ id, stepId: step || undefined }));
  return (
    <Loaded query={query}>
      {({ effects, stepId, nodes }) => {
        const selected = nodes.find((node) => node.id === nodeId) ?? nodes.at(-1);
        if (!selected)
          return (
            <EmptyState title="Nothing to walk back from">
              The run ended before any step was called or proposed.
            </EmptyState>
          );
        return (
          <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_20rem]">
            <div className="grid grid-cols-1 gap-4 lg:sticky lg:top-4 lg:order-last">
              <Field label="Walk back from">
                <Select
                  value={stepId ?? ''}
                  options={effects.map((one) => ({
                    value: one.stepId,
                    label: `${one.name} (tier ${one.tier})`,
                  }))}
                  onChange={(next) => setUrlParams({ step: next, node: null })}
                />
              </Field>
              <div key={nodeId} ref={nodeId ? reveal : undefined}>
                <Detail
                  node={selected}
                  day={nodes.find(({ after }) => after.includes(selected.id))?.at?.slice(0, 10)}
                />
              </div>
            </div>
            <Graph nodes={nodes} selectedId={selected.id} />
          </div>
        );
      }}
    </Loaded>
  );
}
