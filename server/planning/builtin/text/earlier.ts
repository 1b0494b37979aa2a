import type { DateTime } from 'luxon';
import { tokenize, type Token } from './tokens';

/** What the requester asked before, in a case that goes on. */
export interface Earlier {
  text: string;
  /** Without amounts and dates, which must be said again. */
  tokens: Token[];
}

/** The earlier answer is left out: agents wrote it, and it may name records that the requester never did. */
export function earlierIn(summary: string | undefined, now: DateTime): Earlier {
  const text = /^[^:]*asked: (.*?)(?: The answer was: |$)/s.exec(summary ?? '')?.[1]?.trim() ?? '';
  return { text, tokens: tokenize(text, now).filter(({ kind }) => kind !== 'money' && kind !== 'date') };
}
