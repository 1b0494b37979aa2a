import { labellerOf } from './fields';
import type { JsonObject } from './json';
import type { StepInput } from './result';

const PREVIEW_LENGTH = 140;

/** A call's arguments on one short line, or `text` when it has none to show. */
export function previewLine(
  data: StepInput['data'] | undefined,
  contract: JsonObject | null,
  text: string,
): string {
  const label = labellerOf(contract);
  const args = Object.entries(data ?? {})
    .filter(([, value]) => typeof value !== 'object')
    .map(([name, value]) => `${label(name)}: ${String(value)}`);
  const letters = [...(args.join(' · ') || text).slice(0, 2 * PREVIEW_LENGTH + 2).replace(/\s+/g, ' ')];
  return letters.length > PREVIEW_LENGTH
    ? `${letters.slice(0, PREVIEW_LENGTH - 1).join('')}…`
    : letters.join('');
}
