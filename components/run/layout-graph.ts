import { Graph, layout } from '@dagrejs/dagre';

export const NODE = { width: 220, height: 56 };

export interface Outline {
  id: string;
  after: string[];
  dropped?: boolean;
}

interface Link {
  source: string;
  target: string;
}

/** The edges worth drawing: one that a longer path already implies would only cross the picture. */
function directLinks(steps: Outline[]): Link[] {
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

/** The paths that a run took round the steps that it dropped. */
function bypassesOf(steps: Outline[]): Link[] {
  const leadsTo = new Map<string, string[]>();
  // Steps are in plan order, so each one's predecessors have been seen.
  const kept = steps.flatMap(({ id, after, dropped }) => {
    const before = [...new Set(after.flatMap((parent) => leadsTo.get(parent) ?? parent))];
    if (dropped) leadsTo.set(id, before);
    return dropped ? [] : { id, after: before };
  });
  if (leadsTo.size === 0) return [];
  const drawn = new Set(directLinks(steps).map(({ source, target }) => `${source} ${target}`));
  return directLinks(kept).filter(({ source, target }) => !drawn.has(`${source} ${target}`));
}

export const edgesOf = (steps: Outline[]): Link[] => [...directLinks(steps), ...bypassesOf(steps)];

/** The top left corner of each step, in order, for a graph that runs downwards. */
export function positionsOf(steps: Outline[]): { x: number; y: number }[] {
  const graph = new Graph().setGraph({ nodesep: 12, ranksep: 40 }).setDefaultEdgeLabel(() => ({}));
  // dagre keeps nodes in a plain object, where a step called "constructor" would already exist.
  const nameOf = (id: string): string => `step ${id}`;
  for (const { id } of steps) graph.setNode(nameOf(id), { ...NODE });
  for (const { source, target } of directLinks(steps)) graph.setEdge(nameOf(source), nameOf(target));
  // A bypass takes a lane of its own, or it would run behind the step that it goes round.
  for (const { source, target } of bypassesOf(steps))
    graph.setEdge(nameOf(source), nameOf(target), { width: NODE.width + 40, height: 1, labelpos: 'c' });
  layout(graph);
  return steps.map(({ id }) => {
    const { x = 0, y = 0 } = graph.node(nameOf(id));
    return { x: x - NODE.width / 2, y: y - NODE.height / 2 };
  });
}
