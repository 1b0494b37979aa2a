import { clsx } from 'clsx';
import type { ReactNode } from 'react';

export interface Column<T> {
  header: string;
  cell: (row: T) => ReactNode;
  /** Figures align right. */
  numeric?: boolean;
  /** For a column of actions: only a screen reader meets the header. */
  hideHeader?: boolean;
  /** Applies to the header and the cells, such as `max-md:hidden`. */
  className?: string;
}

interface Props<T> {
  label: string;
  columns: Column<T>[];
  rows: readonly T[];
  rowKey: (row: T, index: number) => string | number;
  empty?: ReactNode;
  className?: string;
}

/** For a short table. A list that can grow without bound is a `KeysetList`. */
export function Table<T>({ label, columns, rows, rowKey, empty, className }: Props<T>): ReactNode {
  if (rows.length === 0 && empty) return empty;
  const classesOf = (column: Column<T>): string =>
    clsx(
      'px-3 first:pl-4 last:pr-4',
      column.numeric ? 'text-right whitespace-nowrap' : 'text-left',
      column.className,
    );
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className={clsx('relative overflow-x-auto -outline-offset-2', className)}
    >
      <table aria-label={label} className="w-full">
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.header}
                scope="col"
                className={clsx('h-9 text-xs font-medium whitespace-nowrap text-muted', classesOf(column))}
              >
                <span className={clsx(column.hideHeader && 'sr-only')}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row, index)} className="border-t hover:bg-subtle">
              {columns.map((column) => (
                <td key={column.header} className={clsx('py-2', classesOf(column))}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
