import { Braces } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Json } from '@/components/ui/arguments';
import { Button } from '@/components/ui/button';
import { KINDS } from '@/server/domain/contract-outline';
import { fieldsOf, labelOf, type Field } from '@/server/domain/fields';
import type { JsonObject } from '@/server/domain/json';
import type { Skill } from '../types';

type Ties = Pick<Skill, 'bindings' | 'lookups'>;

function describeField({ name, required, schema }: Field, { bindings, lookups }: Ties): string {
  if (Object.hasOwn(lookups, name)) return `only as “${lookups[name]}” returned it`;
  const bound = Object.hasOwn(bindings, name) && bindings[name];
  if (bound) return `always the requester’s ${labelOf(bound).toLowerCase()}`;
  const kind = Array.isArray(schema.enum) ? `one of ${schema.enum.length}` : KINDS.get(String(schema.type));
  return [kind, !required && 'optional'].filter(Boolean).join(', ');
}

interface SideProps {
  title: string;
  schema: JsonObject | null;
  ties?: Ties;
  asJson: boolean;
}

function Side({ title, schema, ties = { bindings: {}, lookups: {} }, asJson }: SideProps): ReactNode {
  const fields = fieldsOf(schema);
  return (
    <div className="grid min-w-0 content-start gap-1">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {!schema && 'Plain text'}
      {schema && (asJson || fields.length === 0) && <Json value={schema} />}
      {!asJson && fields.length > 0 && (
        <ul className="grid gap-0.5 wrap-anywhere">
          {fields.map((field) => (
            <li key={field.name}>
              {field.label} <span className="text-xs text-muted">{describeField(field, ties)}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

export function Contract({
  skill,
}: {
  skill: Pick<Skill, 'inputSchema' | 'outputSchema' | 'bindings' | 'lookups'>;
}): ReactNode {
  const { inputSchema, outputSchema } = skill;
  const [asJson, setAsJson] = useState(false);
  return (
    <div className="flex items-start gap-2 border-t pt-3">
      <div className="grid min-w-0 flex-1 gap-4 sm:grid-cols-2">
        <Side title="Takes" schema={inputSchema} ties={skill} asJson={asJson} />
        <Side title="Gives" schema={outputSchema} asJson={asJson} />
      </div>
      {(inputSchema || outputSchema) && (
        <Button
          size="sm"
          variant="ghost"
          icon={<Braces />}
          aria-label="Show the contract as JSON"
          aria-pressed={asJson}
          onClick={() => setAsJson(!asJson)}
        />
      )}
    </div>
  );
}
