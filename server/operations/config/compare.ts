import type { Change } from '../../domain/config-outcome';
import { isJsonObject } from '../../domain/json';
import { canonicalJson } from '../../evidence/digest';

const textOf = (value: unknown): string | null => (value === undefined ? null : canonicalJson(value));

/** Lists of plain values are compared whole, which reads better than a shift of every place. */
const isListOfObjects = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.every(isJsonObject);

/** The fields in which two items differ. */
export function compare(before: unknown, after: unknown, path = ''): Change['fields'] {
  if (textOf(before) === textOf(after)) return [];
  if (isJsonObject(before) && isJsonObject(after)) {
    const [old, next] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    return [...new Set([...old.keys(), ...next.keys()])].flatMap((key) =>
      compare(old.get(key), next.get(key), path ? `${path}.${key}` : key),
    );
  }
  if (isListOfObjects(before) && isListOfObjects(after)) {
    const longer = before.length > after.length ? before : after;
    return longer.flatMap((_, place) => compare(before[place], after[place], `${path}[${place}]`));
  }
  return [{ path, before: textOf(before), after: textOf(after) }];
}
