import { fieldsOf, labelOf } from '../../domain/fields';
import type { JsonObject } from '../../domain/json';
import type { StepInput } from '../../domain/result';
import { canonicalJson } from '../../evidence/digest';
import { identifiersOf } from './resources';

const NAMES_PROSE =
  /\b(reason|notes?|comments?|description|memo|message|text|body|subject|summary|details?)$/i;
const CONSTRAINTS = ['enum', 'const', 'format', 'pattern'];

/** Whether two calls of one skill do the same thing. Where they name a record, their wording does not count. */
export function isSameAction(a: StepInput, b: StepInput, contract: JsonObject | null): boolean {
  const identifiers = new Set([...identifiersOf(a), ...identifiersOf(b)].map(([name]) => name));
  if (identifiers.size === 0) return canonicalJson(a.data ?? a.text) === canonicalJson(b.data ?? b.text);
  const constrained = fieldsOf(contract)
    .filter(({ schema }) => CONSTRAINTS.some((keyword) => keyword in schema))
    .map(({ name }) => name);

  return Object.keys({ ...a.data, ...b.data }).every((name) => {
    const values = [a.data?.[name] ?? null, b.data?.[name] ?? null];
    if (canonicalJson(values[0]) === canonicalJson(values[1])) return true;
    if (identifiers.has(name) || constrained.includes(name)) return false;
    if (values.some((value) => value !== null && typeof value !== 'string')) return false;
    // A lone word under another name is likelier a code, such as a currency, than prose.
    return (
      NAMES_PROSE.test(labelOf(name)) || values.some((value) => typeof value === 'string' && /\s/.test(value))
    );
  });
}
