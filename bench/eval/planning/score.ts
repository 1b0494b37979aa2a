import type { Plan } from '../../../server/domain/plan';
import type { Case } from './data';

export interface Graph {
  nodes: string[];
  edges: string[];
}

export function expectedGraph({ nodes, edges }: Case): Graph {
  const toolOf = new Map(nodes.map(({ id, tool }) => [id, tool]));
  return {
    nodes: nodes.map(({ tool }) => tool),
    edges: edges.map((ends) => ends.map((id) => toolOf.get(id)).join(' → ')),
  };
}

export function plannedGraph(plan: Plan | null): Graph {
  const steps = plan?.steps ?? [];
  const toolOf = new Map(steps.map(({ id, capability }) => [id, capability]));
  return {
    nodes: steps.map(({ capability }) => capability),
    edges: steps.flatMap(({ capability, after }) => after.map((id) => `${toolOf.get(id)} → ${capability}`)),
  };
}

/** A tool that is wanted twice must be planned twice to count twice. */
function shared(expected: string[], planned: string[]): number {
  const left = [...planned];
  return expected.filter((item) => left.includes(item) && left.splice(left.indexOf(item), 1)).length;
}

/** F1 over the pooled nodes or edges of all requests. With none expected and none planned, it is 1. */
export function f1Of(pairs: { expected: Graph; planned: Graph }[], part: keyof Graph): number {
  let [right, all] = [0, 0];
  for (const { expected, planned } of pairs) {
    right += shared(expected[part], planned[part]);
    all += expected[part].length + planned[part].length;
  }
  return all === 0 ? 1 : (2 * right) / all;
}
