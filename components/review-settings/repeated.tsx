import { Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';

/** What one row of a `Repeated` can do. */
export interface RowControl<T> {
  index: number;
  set(changes: Partial<T>): void;
  /** Null at the end of the list that it would leave. */
  up: (() => void) | null;
  down: (() => void) | null;
  removeButton: ReactNode;
}

interface RepeatedProps<T> {
  /** What one row is called, such as "step". */
  noun: string;
  rows: T[];
  blank: T;
  max: number;
  onChange: (rows: T[]) => void;
  children: (row: T, control: RowControl<T>) => ReactNode;
}

/** A list whose rows can be added, removed and moved. Each keeps its key, and so what was typed in it. */
export function Repeated<T>({ noun, rows, blank, max, onChange, children }: RepeatedProps<T>): ReactNode {
  const [keys, setKeys] = useState(() => rows.map((_, index) => index));
  function rearrange(change: <Entry>(list: Entry[]) => Entry[]): void {
    setKeys(change(keys));
    onChange(change(rows));
  }
  const swap = (first: number) => () =>
    rearrange((list) => list.toSpliced(first, 2, ...list.slice(first, first + 2).reverse()));
  return (
    <div className="grid grid-cols-1 gap-3">
      {rows.map((row, index) => (
        <div key={keys[index]} role="group" aria-label={`${noun} ${index + 1}`}>
          {children(row, {
            index,
            set: (changes) => onChange(rows.with(index, { ...row, ...changes })),
            up: index > 0 ? swap(index - 1) : null,
            down: index < rows.length - 1 ? swap(index) : null,
            removeButton: (
              <Button
                variant="ghost"
                icon={<Trash2 />}
                aria-label={`Remove ${noun} ${index + 1}`}
                onClick={() => rearrange((list) => list.toSpliced(index, 1))}
              />
            ),
          })}
        </div>
      ))}
      <Button
        icon={<Plus />}
        className="w-fit"
        disabledReason={rows.length >= max && `The limit is ${max}.`}
        onClick={() => {
          setKeys([...keys, Math.max(-1, ...keys) + 1]);
          onChange([...rows, blank]);
        }}
      >
        Add {noun}
      </Button>
    </div>
  );
}
