export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** `countOf(3, 'run')` reads "3 runs". */
export function countOf(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

const LIST = new Intl.ListFormat('en');

/** "a", "a and b", "a, b, and c". */
export const listOf = (items: Iterable<string>): string => LIST.format(items);
