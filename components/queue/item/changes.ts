import { labellerOf } from '@/server/domain/fields';
import type { JsonObject } from '@/server/domain/json';
import type { StepInput } from '@/server/domain/result';

export interface Change {
  label: string;
  before: unknown;
  after: unknown;
}

/** The arguments that differ between two inputs. Where there are no arguments, the instruction is compared. */
export function changesOf(before: StepInput, after: StepInput, schema: JsonObject | null): Change[] {
  if (!before.data && !after.data)
    return before.text === after.text
      ? []
      : [{ label: 'Instruction', before: before.text, after: after.text }];
  const label = labellerOf(schema);
  const [old, now] = [new Map(Object.entries(before.data ?? {})), new Map(Object.entries(after.data ?? {}))];
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => JSON.stringify(old.get(name)) !== JSON.stringify(now.get(name)))
    .map((name) => ({
      label: label(name),
      before: old.get(name),
      after: now.get(name),
    }));
}

export function textOfValue(value: unknown): string {
  if (value === undefined || value === null || value === '') return 'None';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
