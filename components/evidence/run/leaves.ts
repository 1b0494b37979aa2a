import { labelOf } from '@/server/domain/fields';
import { isJsonObject, type JsonObject } from '@/server/domain/json';

type Path = (string | number)[];

/** A copy of nested data in which each plain value has been through `change`. */
function mapLeaves(value: unknown, change: (leaf: unknown, path: Path) => unknown, path: Path = []): unknown {
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, [...path, index]));
  if (!isJsonObject(value)) return change(value, path);
  return Object.fromEntries(
    Object.entries(value).map(([name, held]) => [name, mapLeaves(held, change, [...path, name])]),
  );
}

/** `['articles', 0, 'title']` reads "Articles 1 › Title". */
const titleOf = (path: Path): string =>
  path.reduce<string>(
    (title, part) =>
      typeof part === 'number' ? `${title} ${part + 1}` : `${title && `${title} › `}${labelOf(part)}`,
    '',
  );

/** Nested data as the flat fields of a form. */
export function leavesOf(data: JsonObject): { schema: JsonObject; values: JsonObject } {
  const properties: JsonObject = {};
  const values: JsonObject = {};
  mapLeaves(data, (leaf, path) => {
    properties[JSON.stringify(path)] = { title: titleOf(path), type: leaf === null ? 'string' : typeof leaf };
    values[JSON.stringify(path)] = leaf;
  });
  return { schema: { properties }, values };
}

/** The data again, with the form's values. A field that was emptied is null, or an empty text. */
export function withLeaves(data: JsonObject, values: JsonObject): JsonObject {
  return mapLeaves(
    data,
    (leaf, path) => values[JSON.stringify(path)] ?? (typeof leaf === 'string' ? '' : null),
  ) as JsonObject;
}
