import { useState, type ReactNode } from 'react';
import { Checkbox, Fieldset } from '@/components/ui/field';
import { Kbd } from '@/components/ui/kbd';
import { optionsOf } from '@/components/ui/options';
import { REASON_CODES, type ReasonCode } from '@/server/domain/review';
import { NoteField, Panel, noteOf, type FormProps } from './panel';

const REASONS = optionsOf(REASON_CODES);

export function RejectForm({ item, onMove, ...panel }: FormProps): ReactNode {
  const [code, setCode] = useState<ReasonCode | null>(null);
  const afterwards = item.kind === 'sample';
  return (
    <Panel
      {...panel}
      danger
      title={afterwards ? 'Mark as wrong' : 'Reject'}
      description={
        afterwards
          ? 'This does not undo the action. It goes to the improvement backlog.'
          : 'The action does not run. The requester is told the reason and your note.'
      }
      submitLabel={afterwards ? 'Mark as wrong' : 'Reject'}
      onSubmit={(form) =>
        code && onMove({ type: 'decide', choice: { action: 'reject', code, note: noteOf(form) } })
      }
    >
      <div
        onKeyDown={({ key, currentTarget }) => {
          const radio = /^\d$/.test(key) && currentTarget.querySelectorAll('input')[Number(key) - 1];
          if (!radio) return;
          radio.focus();
          radio.click();
        }}
      >
        <Fieldset legend="Reason" className="@lg:grid-flow-col @lg:grid-rows-4">
          {REASONS.map(({ value, label }, index) => (
            <Checkbox
              key={value}
              type="radio"
              name="code"
              required
              checked={code === value}
              onChange={() => setCode(value)}
              label={
                <>
                  <span aria-hidden className="mr-2 text-muted max-md:hidden">
                    <Kbd keys={String(index + 1)} />
                  </span>
                  {label}
                </>
              }
            />
          ))}
        </Fieldset>
      </div>
      <NoteField required={code === 'other'} />
    </Panel>
  );
}
