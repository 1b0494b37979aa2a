import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Textarea } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import { MAX_NOTE_LENGTH } from '@/server/domain/review';
import type { Item, Move } from '../types';

export interface FormProps {
  item: Item;
  busy: boolean;
  onMove: (move: Move) => void;
  onClose: () => void;
}

interface Props extends Pick<FormProps, 'busy' | 'onClose'> {
  title: string;
  description?: ReactNode;
  submitLabel: string;
  danger?: boolean;
  disabledReason?: string | false;
  onSubmit: (form: FormData) => void;
  children: ReactNode;
}

/** A form at the foot of the item. It is not modal, so that the evidence can be read while it is filled in. */
export function Panel({
  title,
  description,
  submitLabel,
  danger,
  disabledReason,
  busy,
  onSubmit,
  onClose,
  children,
}: Props): ReactNode {
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // An edit is most often of an amount, so that is ready to be typed over.
    const amount = panel.current?.querySelector<HTMLInputElement>('input[inputmode=decimal]');
    (amount ?? panel.current?.querySelector<HTMLElement>('input, textarea, select'))?.focus();
    amount?.select();
  }, []);
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') onClose();
    if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) {
      event.preventDefault();
      panel.current?.querySelector('form')?.requestSubmit();
    }
  }
  return (
    <div
      ref={panel}
      role="dialog"
      aria-label={title}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      className="@container max-h-[65%] shrink-0 scroll-pb-16 overflow-y-auto border-t border-line-strong bg-subtle px-4 pt-3 outline-none md:px-6"
    >
      <Form className="gap-y-3" onSubmit={(form) => !busy && !disabledReason && onSubmit(form)}>
        <div className="flex flex-wrap items-baseline gap-x-3">
          <h3 className="font-semibold">{title}</h3>
          {description && <p className="text-xs text-muted">{description}</p>}
        </div>
        {children}
        <div className="sticky bottom-0 -mx-1 -mt-2 flex gap-2 bg-subtle px-1 py-3 max-md:*:h-10 max-md:*:flex-auto">
          <Button
            type="submit"
            variant={danger ? 'danger' : 'primary'}
            shortcut="mod+enter"
            busy={busy}
            disabledReason={disabledReason}
          >
            {submitLabel}
          </Button>
          <Button shortcut="escape" onClick={onClose}>
            Cancel
          </Button>
        </div>
      </Form>
    </div>
  );
}

export function NoteField({
  label = 'Note',
  hint,
  required,
}: {
  label?: string;
  hint?: string;
  required?: boolean;
}): ReactNode {
  return (
    <Field label={label} hint={hint} optional={!required}>
      <Textarea
        name="note"
        rows={required ? 3 : 1}
        required={required}
        maxLength={MAX_NOTE_LENGTH}
        className="field-sizing-content max-h-40 resize-none"
      />
    </Field>
  );
}

export function noteOf(form: FormData): string | undefined {
  return String(form.get('note') ?? '').trim() || undefined;
}
