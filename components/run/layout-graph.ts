import { Graph, layout } from '@dagrejs/dagre';

export const NODE = { width: 220, height: 56 };

export interface Outline {
  id: string;
  after: string[];
}

/** The edges worth drawing: one that a longer path already implies would only cross the picture. */
export function edgesOf(steps: Outline[]): { source: string; target: string }[] {
  const afterOf = new Map(steps.map(({ id, after }) => [id, after]));
  const known = new Map<string, Set<string>>();
  function ancestorsOf(id: string): Set<string> {
    const found =
      known.get(id) ?? new Set((afterOf.get(id) ?? []).flatMap((parent) => [parent, ...ancestorsOf(parent)]));
    known.set(id, found);
    return found;
  }
  return steps.flatMap(({ id, after }) =>
    [...new Set(after)]
      .filter((source) => !after.some((other) => ancestorsOf(other).has(source)))
      .map((source) => ({ source, target: id })),
  );
}

/** The top left corner of each step, in order, for a graph that runs downwards. */
export function positionsOf(steps: Outline[]): { x: number; y: number }[] {
  const graph = new Graph().setGraph({ nodesep: 12, ranksep: 40 }).setDefaultEdgeLabel(() => ({}));
  // dagre keeps nodes in a plain object, where a step called "constructor" would already exist.
  const nameOf = (id: string): string => `step ${id}`;
  for (const { id } of steps) graph.setNode(nameOf(id), { ...NODE });
  for (const { source, target } of edgesOf(steps)) graph.setEdge(nameOf(source), nameOf(target));
  layout(graph);
  return steps.map(({ id }) => {
    const { x = 0, y = 0 } = graph.node(nameOf(id));
    return { x: x - NODE.width / 2, y: y - NODE.height / 2 };
  });
}
