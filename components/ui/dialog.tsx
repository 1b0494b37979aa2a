'use client';

import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { Button } from './button';
import { Callout } from './callout';
import { messageOf } from './error-message';
import { Form } from './form';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** The scrim and the focus trap, for a dialog with a look of its own. */
export function Modal(props: {
  onClose: () => void;
  className: string;
  keepOpen?: boolean;
  children: ReactNode;
}): ReactNode {
  // Radix gives focus back to its own trigger only, and these dialogs are opened by state.
  const [opener] = useState(() => (typeof document === 'undefined' ? null : document.activeElement));
  return (
    <Radix.Root open onOpenChange={props.onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          aria-describedby={undefined}
          className={clsx('fixed z-50 outline-none', props.className)}
          onInteractOutside={(event) => props.keepOpen && event.preventDefault()}
          onCloseAutoFocus={() =>
            opener instanceof HTMLElement && document.activeElement === document.body && opener.focus()
          }
        >
          {props.children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export const CENTRED = 'floating inset-x-3 top-[8dvh] mx-auto max-h-[84dvh]';

/** Open while it is rendered: `{editing && <Dialog …/>}`, so its fields start afresh each time. */
export function Dialog({ title, description, onClose, wide, children }: DialogProps): ReactNode {
  return (
    <Modal
      onClose={onClose}
      // A stray click must not throw away what was typed.
      keepOpen
      className={clsx(CENTRED, 'scroll-pb-20 overflow-y-auto p-5', wide ? 'max-w-2xl' : 'max-w-md')}
    >
      <div className="mb-4 grid gap-1 pr-8">
        <Radix.Title className="text-base font-semibold wrap-anywhere">{title}</Radix.Title>
        {description && <div className="text-muted">{description}</div>}
      </div>
      {children}
      <Button
        variant="ghost"
        icon={<X />}
        aria-label="Close"
        className="absolute top-4 right-3"
        onClick={onClose}
      />
    </Modal>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'children'> {
  submitLabel: string;
  cancelLabel?: string;
  onSubmit: (form: FormData) => void;
  /** Give it `meta: { inlineError: true }`: the dialog shows its error. */
  mutation: { isPending: boolean; error: unknown };
  danger?: boolean;
  disabledReason?: string | false | null;
  /** With none, it is a confirmation. */
  children?: ReactNode;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { submitLabel, cancelLabel, onSubmit, mutation, danger, disabledReason, children, ...dialog } = props;
  return (
    <Dialog {...dialog}>
      <Form onSubmit={onSubmit}>
        {children}
        {/* In a long form, the buttons and the error stay in view. */}
        <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-wrap justify-end gap-2 border-t bg-raised px-5 py-3">
          {Boolean(mutation.error) && (
            <Callout tone="danger" className="w-full">
              {messageOf(mutation.error)}
            </Callout>
          )}
          <Button onClick={dialog.onClose}>{cancelLabel ?? 'Cancel'}</Button>
          <Button
            type="submit"
            variant={danger ? 'danger' : 'primary'}
            busy={mutation.isPending}
            disabledReason={disabledReason}
          >
            {submitLabel}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
