import { newHash } from './hash';

// The Merkle tree of RFC 9162, section 2.1. Hashes are lower-case hex.

export function leafHash(entry: string | Uint8Array): string {
  return newHash().update('00', 'hex').update(entry).digest('hex');
}

export function nodeHash(left: string, right: string): string {
  return newHash().update(`01${left}${right}`, 'hex').digest('hex');
}

/** A perfect subtree of 2 ** `level` leaves. */
export interface Subtree {
  level: number;
  hash: string;
}

/** The first `size` leaves, as the fewest perfect subtrees that cover them, the largest first. */
export interface Frontier {
  size: number;
  subtrees: Subtree[];
}

export const emptyFrontier = (): Frontier => ({ size: 0, subtrees: [] });

/** Whether a subtree of this level can begin where the frontier ends. */
export const fits = ({ size }: Frontier, level: number): boolean => size % 2 ** level === 0;

/** Adds a subtree that fits. Returns its hash, then those of the larger subtrees that it completes. */
export function extend(frontier: Frontier, added: Subtree): string[] {
  const { subtrees } = frontier;
  const completed = [added.hash];
  let top = added;
  for (let left = subtrees.at(-1); left?.level === top.level; left = subtrees.at(-1)) {
    subtrees.pop();
    top = { level: top.level + 1, hash: nodeHash(left.hash, top.hash) };
    completed.push(top.hash);
  }
  subtrees.push(top);
  frontier.size += 2 ** added.level;
  return completed;
}

export function rootOf({ subtrees }: Pick<Frontier, 'subtrees'>): string {
  if (subtrees.length === 0) return newHash().digest('hex');
  return subtrees.map(({ hash }) => hash).reduceRight((right, left) => nodeHash(left, right));
}

/** Where a perfect subtree lies: its leaves are the 2 ** `level` that come before `end`. */
export interface Span {
  level: number;
  end: number;
}

/** The fewest perfect subtrees that cover the leaves from `start` up to `end`, in order. */
export function spansOf(start: number, end: number): Span[] {
  const spans: Span[] = [];
  for (let at = start; at < end;) {
    let level = 0;
    while (at % 2 ** (level + 1) === 0 && at + 2 ** (level + 1) <= end) level += 1;
    at += 2 ** level;
    spans.push({ level, end: at });
  }
  return spans;
}
