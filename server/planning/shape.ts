import { sha256 } from '../evidence/digest';
import type { StepOutline } from './validate';

/** Names the graph of skills, whatever its steps are called and whatever values they carry. */
export function shapeOf(outline: StepOutline[]): string {
  const families = new Map(outline.map(({ id, family }) => [id, family]));
  const edges = outline.map(({ family, after }) =>
    [family, ...after.map((id) => families.get(id)).sort()].join(),
  );
  return sha256(edges.sort().join(' ')).slice(0, 16);
}
