import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Callout } from './callout';
import { messageOf } from './error-message';

interface Props {
  onSubmit: (form: FormData) => void;
  /** A mutation's error. What was typed stays in place. */
  error?: unknown;
  className?: string;
  children: ReactNode;
}

export function Form({ onSubmit, error, className, children }: Props): ReactNode {
  return (
    <form
      // Sent before the page's scripts have loaded, a GET would put passwords in the address.
      method="post"
      className={clsx('grid gap-4', className)}
      onSubmit={(event) => {
        event.preventDefault();
        // React bubbles a dialog's submit to a form around its trigger.
        event.stopPropagation();
        onSubmit(new FormData(event.currentTarget));
      }}
    >
      {children}
      {Boolean(error) && <Callout tone="danger">{messageOf(error)}</Callout>}
    </form>
  );
}

export function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === 'string' ? value : '';
}

/** An input with no file chosen still sends one, with no name. */
export function fileOf(form: FormData, name: string): File | undefined {
  const value = form.get(name);
  return value instanceof File && value.name ? value : undefined;
}

export function textsOf(form: FormData, name: string): string[] {
  return form.getAll(name).filter((value) => typeof value === 'string');
}
