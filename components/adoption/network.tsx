import { Graph, layout } from '@dagrejs/dagre';
import { useId, useMemo, type ReactNode } from 'react';
import { countOf, formatCount } from '@/components/ui/format';
import type { Adoption } from '@/server/insights/adoption-schema';
import { runsHref } from './range';

interface Point {
  x: number;
  y: number;
}

const NODE = { width: 164, height: 30 };
const MAX_NAME = 25;

/** A line that passes through each point on the level. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      if (!before) return `M${x} ${y}`;
      const middle = (before.x + x) / 2;
      return `C${middle} ${before.y} ${middle} ${y} ${x} ${y}`;
    })
    .join('');
}

/** Where a line from `towards` meets a node. */
function sideOf(node: Point, towards: Point): Point {
  return { x: node.x + (Math.sign(towards.x - node.x) * NODE.width) / 2, y: node.y };
}

export function Network({ network, range }: Adoption): ReactNode {
  const arrow = useId();
  const graph = useMemo(() => {
    const drawn = new Graph().setGraph({
      rankdir: 'LR',
      nodesep: 12,
      edgesep: 4,
      ranksep: 36,
      marginx: 8,
      marginy: 8,
    });
    for (const { from, to } of network) {
      for (const { id, name } of [from, to]) drawn.setNode(id, { ...NODE, label: name });
      drawn.setEdge(from.id, to.id, { width: 28, height: 14, labelpos: 'c' });
    }
    layout(drawn);
    return drawn;
  }, [network]);
  if (network.length === 0)
    return <p className="text-muted">No run passed work from one agent to another in this period.</p>;

  const { width, height } = graph.graph();
  const most = Math.max(...network.map(({ handoffs }) => handoffs));
  return (
    <div role="group" aria-label="Handoffs between agents" tabIndex={0} className="overflow-x-auto">
      <svg
        viewBox={`0 0 ${width} ${height}`}
        className="mx-auto w-full text-xs print:min-w-0!"
        style={{ maxWidth: width, minWidth: 0.8 * width }}
      >
        <marker
          id={arrow}
          viewBox="0 0 8 8"
          refX={7}
          refY={4}
          markerWidth={8}
          markerHeight={8}
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L8 4L0 8z" className="fill-chart-1" />
        </marker>
        {network.map(({ from, to, handoffs }) => {
          const { points, x, y } = graph.edge(from.id, to.id);
          const [start, end] = [graph.node(from.id), graph.node(to.id)];
          const path = [sideOf(start, end), ...points.slice(1, -1), sideOf(end, start)];
          return (
            <g key={`${from.id} ${to.id}`}>
              <title>{`${from.name} to ${to.name}: ${countOf(handoffs, 'handoff')}`}</title>
              <path
                d={curveThrough(path)}
                markerEnd={`url(#${arrow})`}
                strokeWidth={1 + (3 * handoffs) / most}
                className="fill-none stroke-chart-1/45"
              />
              <text
                x={x}
                y={y}
                textAnchor="middle"
                dominantBaseline="central"
                strokeWidth={5}
                paintOrder="stroke"
                className="fill-muted stroke-surface"
              >
                {formatCount(handoffs)}
              </text>
            </g>
          );
        })}
        {graph.nodes().map((id) => {
          const { x, y, label } = graph.node(id);
          const letters = [...label];
          return (
            <a key={id} href={runsHref(range, { agentId: id })} aria-label={`${label}: runs`}>
              <rect
                x={x - NODE.width / 2}
                y={y - NODE.height / 2}
                {...NODE}
                rx={6}
                className="fill-raised stroke-line-strong"
              />
              <text
                x={x}
                y={y}
                textAnchor="middle"
                dominantBaseline="central"
                className="fill-ink font-medium"
              >
                {letters.length > MAX_NAME ? `${letters.slice(0, MAX_NAME - 1).join('')}…` : label}
              </text>
            </a>
          );
        })}
      </svg>
    </div>
  );
}
