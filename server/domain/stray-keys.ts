import { isJsonObject } from './json';

/** The paths of the keys that a schema dropped. A misspelt setting would otherwise fall back to its default without a word. */
export function strayKeys(
  given: unknown,
  kept: unknown,
  path: (string | number)[] = [],
): (string | number)[][] {
  if (Array.isArray(given) && Array.isArray(kept))
    return given.flatMap((item, index) => strayKeys(item, kept[index], [...path, index]));
  if (!isJsonObject(given) || !isJsonObject(kept)) return [];
  return Object.keys(given).flatMap((key) =>
    Object.hasOwn(kept, key) ? strayKeys(given[key], kept[key], [...path, key]) : [[...path, key]],
  );
}
