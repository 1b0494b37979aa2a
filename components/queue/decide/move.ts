import { api } from '@/components/client/trpc';
import { OUTCOMES } from '@/server/domain/review';
import { previewLine } from '@/server/domain/review-preview';
import type { Item, Move, Verdict } from '../types';

export async function makeMove({ id, revision }: Item, move: Move): Promise<Verdict> {
  if (move.type === 'decide') return api.reviews.decide.mutate({ id, revision, choice: move.choice });
  if (move.type !== 'reassign') return api.reviews[move.type].mutate({ id, text: move.text });
  await api.reviews.reassign.mutate({ id, personId: move.personId });
  return { id, outcome: null, seed: null };
}

const STILL_OPEN = {
  decide: 'Waits for another approver',
  ask: 'Question sent',
  escalate: 'Escalated',
  reassign: 'Reassigned',
};

/** What just happened, for a reviewer who is already looking at the next item. */
export function receiptOf(item: Item, move: Move, { outcome, seed }: Verdict): string {
  if (seed) return 'That was a seeded check. Nothing was executed.';
  const edit = move.type === 'decide' && move.choice.action === 'edit' ? move.choice.input : null;
  const preview = edit ? previewLine(edit.data, item.call?.inputSchema ?? null, edit.text) : item.preview;
  return `${outcome ? OUTCOMES[outcome] : STILL_OPEN[move.type]}: ${preview || item.headline}`;
}
