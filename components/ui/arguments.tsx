'use client';

import { Braces, List } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { fieldsOf, labelOf } from '@/server/domain/fields';
import { isJsonObject, type JsonObject } from '@/server/domain/json';
import { Button } from './button';
import { Fact, Facts } from './card';

/** Deeper than this, labelled fields are harder to read than JSON. */
const MAX_DEPTH = 3;

/** Values as labelled fields, with their JSON one click away. Fields that the schema omits still show. */
export function Arguments({
  value,
  schema = null,
  json = value,
}: {
  value: JsonObject;
  schema?: JsonObject | null;
  /** The original, when `value` was reworded for reading. */
  json?: JsonObject;
}): ReactNode {
  const [asJson, setAsJson] = useState(false);
  return (
    <div className="flex items-start gap-2">
      <div className="min-w-0 flex-1">
        {asJson ? <Json value={json} /> : <Value value={value} schema={schema} depth={0} />}
      </div>
      <Button
        variant="ghost"
        size="sm"
        className="-my-1"
        icon={asJson ? <List /> : <Braces />}
        aria-label={asJson ? 'Show as fields' : 'Show as JSON'}
        onClick={() => setAsJson(!asJson)}
      />
    </div>
  );
}

export function Json({ value }: { value: unknown }): ReactNode {
  return (
    <pre className="written rounded-md bg-subtle p-3 font-mono text-xs">{JSON.stringify(value, null, 2)}</pre>
  );
}

/** Fields of its own, or a text of several lines, would be squeezed beside a label. */
const needsWidth = (value: unknown): boolean =>
  [value].flat().some(isJsonObject) || (typeof value === 'string' && value.includes('\n'));

function Value({ value, schema, depth }: { value: unknown; schema: unknown; depth: number }): ReactNode {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'number' || (typeof value === 'string' && value))
    return <span className="written">{value}</span>;
  if (!value || Object.keys(value).length === 0) return <span className="text-muted">None</span>;
  if (depth > MAX_DEPTH) return <Json value={value} />;
  const known = isJsonObject(schema) ? schema : null;

  if (Array.isArray(value)) {
    return (
      <ul
        className={
          value.some(isJsonObject)
            ? 'grid grid-cols-1 gap-2 *:not-first:border-t *:not-first:pt-2'
            : undefined
        }
      >
        {value.map((item, index) => (
          <li key={index}>
            <Value value={item} schema={known?.items} depth={depth + 1} />
          </li>
        ))}
      </ul>
    );
  }
  const fields = fieldsOf(known);
  const values = new Map(Object.entries(value));
  const names = new Set([...fields.map((field) => field.name), ...values.keys()]);
  return (
    <Facts>
      {[...names]
        .filter((name) => values.has(name))
        .map((name) => {
          const field = fields.find((candidate) => candidate.name === name);
          const held: unknown = values.get(name);
          return (
            <Fact key={name} label={field?.label ?? labelOf(name)} stacked={needsWidth(held)}>
              <Value value={held} schema={field?.schema} depth={depth + 1} />
            </Fact>
          );
        })}
    </Facts>
  );
}
