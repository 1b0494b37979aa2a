import { Braces } from 'lucide-react';
import { useImperativeHandle, useState, type ReactNode, type Ref } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Textarea } from '@/components/ui/field';
import { SchemaForm, useSchemaForm } from '@/components/ui/schema-form';
import { jsonOf } from '@/server/domain/evidence/verify/source';
import { isJsonObject, type JsonObject } from '@/server/domain/json';
import { leavesOf, withLeaves } from './leaves';

/** With more values than this, fields are harder to edit than JSON. */
const MOST_FIELDS = 30;

/** Gives the edited data, or undefined after marking what is wrong. */
export type ReadData = () => JsonObject | null | undefined;

/** A step's recorded data, to edit as fields. JSON is one click away, for a change to its shape. */
export function DataFields({ data, ref }: { data: JsonObject | null; ref: Ref<ReadData> }): ReactNode {
  const { schema, values } = leavesOf(data ?? {});
  const form = useSchemaForm(schema, values);
  const draftText = (): string => (data ? JSON.stringify(withLeaves(data, form.draft), null, 2) : '');
  const [json, setJson] = useState(() => (form.fields.length > MOST_FIELDS ? draftText() : null));
  const [wrong, setWrong] = useState(false);
  useImperativeHandle(ref, () => () => {
    if (json === null) {
      const edited = form.read();
      return edited ? data && withLeaves(data, edited) : undefined;
    }
    const parsed = json.trim() ? jsonOf(json) : null;
    const fits = parsed === null || isJsonObject(parsed);
    setWrong(!fits);
    return fits ? parsed : undefined;
  });
  if (json !== null)
    return (
      <Field label="And this data" optional error={wrong ? 'This must be a JSON object.' : null}>
        <Textarea
          autoFocus={form.fields.length <= MOST_FIELDS}
          rows={12}
          className="font-mono text-xs"
          spellCheck={false}
          value={json}
          onChange={(event) => setJson(event.target.value)}
        />
      </Field>
    );
  return (
    <>
      <SchemaForm form={form} />
      <Button
        variant="ghost"
        size="sm"
        className="w-fit"
        icon={<Braces />}
        onClick={() => setJson(draftText())}
      >
        {data ? 'Edit as JSON' : 'Add data as JSON'}
      </Button>
    </>
  );
}
