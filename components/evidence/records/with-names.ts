import { isJsonObject, type JsonObject } from '@/server/domain/json';

type Value = JsonObject[string];

/** An event's data with names in the place of ids: `teamId: ID` becomes `team: NAME`. */
export function withNames(data: JsonObject, names: ReadonlyMap<string, string>): JsonObject {
  function named(value: Value): Value {
    if (typeof value === 'string') return names.get(value) ?? value;
    if (Array.isArray(value)) return value.map(named);
    return isJsonObject(value) ? withNames(value, names) : value;
  }
  return Object.fromEntries(
    Object.entries(data).map(([field, value]) => {
      const plain = field.replace(/Id(s?)$/, '$1');
      const unnamed = [value].flat().some((one) => typeof one === 'string' && !names.has(one));
      return [unnamed || Object.hasOwn(data, plain) ? field : plain, named(value)];
    }),
  );
}
