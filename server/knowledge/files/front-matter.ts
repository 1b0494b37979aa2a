import { YAMLError, parse } from 'yaml';
import { isJsonObject } from '../../domain/json';
import { documentFieldsSchema, type DocumentFields } from '../../domain/knowledge';
import { FileProblem } from './problem';

/** Each field's names, without case, dashes or underscores. Other keys are for other programs. */
const FIELDS = new Map(
  Object.entries({
    id: 'id',
    title: 'title',
    owner: 'owner',
    domain: 'domain datadomain',
    keywords: 'keywords tags',
    supersedes: 'supersedes replaces',
    effectiveOn: 'effectiveon effective effectivedate effectivefrom validfrom',
    expiresOn: 'expireson expires expiry expirydate expirationdate',
    reviewedOn: 'reviewedon reviewed lastreviewed',
    reviewEveryDays: 'revieweverydays reviewdays',
  }).flatMap(([field, names]) => names.split(' ').map((name) => [name, field])),
);

function typed(field: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const text = value.trim();
  if (field === 'keywords' || field === 'supersedes')
    return text
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean);
  if (field === 'reviewEveryDays') return Number(text);
  // Site generators add a time. The day is taken as it is written.
  return field.endsWith('On') ? text.replace(/[T ]\d\d:\d\d.*$/, '') : text;
}

/** Reads fields that are all written as text, in front matter or in a form. */
export function fieldsFrom(entries: [string, unknown][], where: string): DocumentFields {
  const given = Object.fromEntries(
    entries.flatMap(([name, value]) => {
      const field = FIELDS.get(name.toLowerCase().replace(/[-_ ]/g, ''));
      return field && value !== '' && value !== null ? [[field, typed(field, value)]] : [];
    }),
  );
  const { data, error } = documentFieldsSchema.safeParse(given);
  if (data) return data;
  const [field, message] = [String(error.issues[0]?.path[0]), error.issues[0]?.message];
  const value = typeof given[field] === 'string' ? ` (“${given[field].slice(0, 60)}”)` : '';
  throw new FileProblem('invalid', `In ${where}, ${field}${value}: ${message}.`);
}

function parseYaml(yaml: string): unknown {
  try {
    // With this schema every value stays text: an id of 007 keeps its zeros.
    return parse(yaml, { schema: 'failsafe', logLevel: 'error' });
  } catch (error) {
    const line = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
    const where = line ? ` at line ${line + 1}. Put a value that has a colon in quotes` : '';
    throw new FileProblem('invalid', `The front matter is not valid YAML${where}.`);
  }
}

export function splitFrontMatter(text: string): { fields: DocumentFields; body: string } {
  const [block, yaml] = /^---\n(.{0,20000}?)\n(?:---|\.\.\.)(?:\n|$)/s.exec(text) ?? [];
  // Two rules around a paragraph look the same, but do not begin with a key.
  if (!block || !yaml || !/^\s*(#.*\n\s*)*["']?[\w-][\w -]*(["'] *)?:/.test(yaml))
    return { fields: {}, body: text };
  const values = parseYaml(yaml);
  const fields = fieldsFrom(isJsonObject(values) ? Object.entries(values) : [], 'the front matter');
  return { fields, body: text.slice(block.length).trim() };
}
