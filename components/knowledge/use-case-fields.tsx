import { useState, type ReactNode } from 'react';
import { Checkbox, Field, Fieldset, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { optionsOf } from '@/components/ui/options';
import { MEMORY_BASES, memoryBasisSchema } from '@/server/domain/knowledge';
import type { UseCase } from '@/server/domain/use-case';

type Settings = Pick<UseCase, 'knowledge' | 'memory'>;

/** Part of the form for a use case. */
export function KnowledgeFields({ knowledge, memory }: Settings): ReactNode {
  const [remembers, setRemembers] = useState(memory !== null);
  return (
    <Fieldset legend="Knowledge and memory" className="gap-y-3">
      <Checkbox
        name="requireValidSource"
        label="A tier 3 action needs a valid source"
        hint="It is refused, even after approval, unless a document that it rests on is valid when it is carried out."
        defaultChecked={knowledge.requireValidSource}
      />
      <Checkbox
        name="memory"
        label="Long-term memory"
        hint="Entitled agents may keep facts about a subject for later runs."
        checked={remembers}
        onChange={setRemembers}
      />
      {remembers && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Basis for keeping them">
            <Select
              name="memoryBasis"
              required
              defaultValue={memory?.basis ?? ''}
              options={[{ value: '', label: 'Choose one' }, ...optionsOf(MEMORY_BASES)]}
            />
          </Field>
          <Field label="Days until an item expires">
            <Input
              name="memoryDays"
              type="number"
              min={1}
              max={3650}
              defaultValue={memory?.days ?? 90}
              required
            />
          </Field>
        </div>
      )}
    </Fieldset>
  );
}

export function knowledgeOf(form: FormData): Settings {
  return {
    knowledge: { requireValidSource: form.has('requireValidSource') },
    memory: form.has('memory')
      ? { basis: memoryBasisSchema.parse(form.get('memoryBasis')), days: Number(textOf(form, 'memoryDays')) }
      : null,
  };
}
