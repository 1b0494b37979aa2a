import {
  Background,
  Handle,
  MarkerType,
  Panel,
  Position,
  ReactFlow,
  useReactFlow,
  type Edge,
  type Node,
  type NodeProps,
} from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { Maximize, Minus, Plus } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { NODE, edgesOf, positionsOf, type Outline } from './layout-graph';

export interface DrawnStep extends Outline {
  name: string;
  /** Fills the step's place in the graph. */
  box: ReactNode;
  running?: boolean;
}

type StepNode = Node<{ box: ReactNode }, 'step'>;

const FIT = { maxZoom: 1, padding: '16px' } as const;
/** A larger plan is too small to read when it is fitted, so the view goes to the selected step. */
const READABLE_STEPS = 10;
const NODE_TYPES = { step: StepBox };

export function PlanGraph({ steps, focusId = '' }: { steps: DrawnStep[]; focusId?: string }): ReactNode {
  // Steps change state many times, but the picture is laid out again only when the plan changes.
  const shape = JSON.stringify(steps.map(({ id, after, dropped }) => ({ id, after, dropped })));
  const { positions, links } = useMemo(() => {
    const outline = JSON.parse(shape) as Outline[];
    return { positions: positionsOf(outline), links: edgesOf(outline) };
  }, [shape]);

  const byId = new Map(steps.map((step) => [step.id, step]));
  const nodes = steps.map((step, index): StepNode => ({
    id: step.id,
    type: 'step',
    position: positions[index] ?? { x: 0, y: 0 },
    data: { box: step.box },
    ...NODE,
    measured: NODE,
  }));
  const edges = links.map(({ source, target }): Edge => {
    const flowing = byId.get(target)?.running;
    const dropped = byId.get(source)?.dropped || byId.get(target)?.dropped;
    const stroke = `var(--color-${flowing ? 'accent' : dropped ? 'line-strong' : 'control'})`;
    return {
      id: `${source} ${target}`,
      source,
      target,
      animated: flowing,
      markerEnd: { type: MarkerType.Arrow, color: stroke },
      ariaLabel: `${byId.get(target)?.name} follows ${byId.get(source)?.name}`,
      style: {
        stroke,
        strokeWidth: 1.25,
        strokeDasharray: dropped ? '3 4' : undefined,
      },
    };
  });

  return (
    <ReactFlow
      key={shape}
      aria-label="Plan"
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      fitView
      fitViewOptions={FIT}
      minZoom={0.05}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      zoomOnScroll={false}
      zoomOnDoubleClick={false}
      preventScrolling={false}
      panActivationKeyCode={null}
      deleteKeyCode={null}
      className="[&_.react-flow\_\_attribution]:bg-transparent [&_.react-flow\_\_attribution_a]:text-muted"
    >
      <Background gap={16} color="var(--color-line-strong)" bgColor="var(--color-subtle)" />
      <Zoom focusId={steps.length > READABLE_STEPS ? focusId : ''} />
    </ReactFlow>
  );
}

function StepBox({ data: { box } }: NodeProps<StepNode>): ReactNode {
  return (
    <>
      <Handle type="target" position={Position.Top} className="invisible top-0.5" />
      {box}
      <Handle type="source" position={Position.Bottom} className="invisible bottom-0.5" />
    </>
  );
}

function Zoom({ focusId }: { focusId: string }): ReactNode {
  const flow = useReactFlow();
  const { fitView } = flow;
  useEffect(() => {
    if (focusId) void fitView({ ...FIT, nodes: [{ id: focusId }] });
  }, [focusId, fitView]);
  return (
    <Panel position="bottom-left" className="m-2 flex rounded-md border bg-raised shadow-card">
      <Button
        variant="ghost"
        size="sm"
        icon={<Minus />}
        aria-label="Zoom out"
        onClick={() => void flow.zoomOut()}
      />
      <Button
        variant="ghost"
        size="sm"
        icon={<Plus />}
        aria-label="Zoom in"
        onClick={() => void flow.zoomIn()}
      />
      <Button
        variant="ghost"
        size="sm"
        icon={<Maximize />}
        aria-label="Fit the graph"
        onClick={() => void flow.fitView(FIT)}
      />
    </Panel>
  );
}
