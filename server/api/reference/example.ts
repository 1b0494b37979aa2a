import { isJsonObject, type JsonObject } from '../../domain/json';
import type { Operation } from '../operations';
import { fieldsOf, variantsOf } from './fields';

const placeholder = (name: string): string => name.replace(/[A-Z]/g, '_$&').toUpperCase();

/** The least that a schema asks for, with a name in capitals where the reader must fill something in. */
function leastOf(given: JsonObject, name: string): unknown {
  const [schema = given] = variantsOf(given);
  const { type, items, enum: values } = schema;
  if ('const' in schema) return schema.const;
  if (Array.isArray(values)) return values[0];
  if (type === 'array') return isJsonObject(items) ? [leastOf(items, name)] : [];
  if (type === 'number' || type === 'integer') return schema.minimum || 1;
  if (type === 'boolean') return true;
  if (type !== 'object' && !schema.allOf) return placeholder(name);
  const needed = fieldsOf(schema).filter(({ required }) => required);
  return Object.fromEntries(needed.map((field) => [field.name, leastOf(field.schema, field.name)]));
}

export function curlOf({ method, path, parameters, body, isForm, file }: Operation, baseUrl: string): string {
  const query = fieldsOf(parameters ?? {})
    .filter(({ name, required }) => required && !path.includes(`{${name}}`))
    .map(({ name, schema }) => `${name}=${String(leastOf(schema, name))}`)
    .join('&');
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => placeholder(name));
  const saving = file === 'text/event-stream' ? '-N ' : file ? '-OJ ' : '';
  const sent = isForm
    ? ['-F file=@FILE']
    : body
      ? ["-H 'Content-Type: application/json'", `-d '${JSON.stringify(leastOf(body, 'body'))}'`]
      : [];
  return [
    `curl ${method === 'GET' ? saving : `-X ${method} `}'${baseUrl}${filled}${query && `?${query}`}'`,
    '-H "Authorization: Bearer $SIGNALBOX_API_KEY"',
    ...sent,
  ].join(' \\\n  ');
}
