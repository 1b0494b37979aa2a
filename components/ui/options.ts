import type { Option } from './field';

/** A table of labels, such as `PRIORITIES`, as the options of a `Select`. */
export function optionsOf<T extends string>(labels: Record<T, string>): Option<T>[] {
  return (Object.keys(labels) as T[]).map((value) => ({ value, label: labels[value] }));
}
