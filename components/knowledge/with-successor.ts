import type { JsonObject } from '@/server/domain/json';
import type { Source, StepResult } from '@/server/domain/result';

/** Shorter than this, a text may be in a document by chance. */
const SHORTEST_QUOTE = 40;
const LONGEST = 20_000;

interface Named {
  id: string;
  title: string;
  effectiveOn: string;
  text: string | null;
}

/** A step's output, and what it cites in the old document's place. */
export interface WithSuccessor extends Pick<StepResult, 'text' | 'data'> {
  source: Source;
}

/** Swaps whatever an output quotes of one document for the other. It is a draft, which the auditor can edit. */
export function withSuccessor(
  recorded: Pick<StepResult, 'text' | 'data'> | null,
  old: Named,
  next: Named,
): WithSuccessor {
  const [before, after] = [old.text ?? '', (next.text ?? '').slice(0, LONGEST)];
  function swap(text: string): string {
    if (text === old.id) return next.id;
    if (text === old.title) return next.title;
    if (text.length >= SHORTEST_QUOTE && before.includes(text)) return after;
    return before ? text.split(before).join(after) : text;
  }
  const text = swap(recorded?.text ?? '');
  const data = JSON.parse(JSON.stringify(recorded?.data ?? null), (_, value: unknown) =>
    typeof value === 'string' ? swap(value) : value,
  ) as JsonObject | null;
  const source = { id: next.id, title: next.title, date: next.effectiveOn };
  return { data, source, text: recorded && text !== recorded.text ? text : after };
}
