import { z } from 'zod';
import { ERASED_EVENT, RETIRED_EVENT } from '../../domain/evidence/bundle';
import { labelOf } from '../../domain/fields';
import { withFacts } from '../../runs/explain/facts';
import { EXPLAINED_TYPES, namesOf, sentenceOf } from '../../runs/explain/sentences';
import type { Directory, Recorded } from './record';

export const lineSchema = z.object({ id: z.string(), at: z.string(), text: z.string() });

export const eventId = ({ stream, seq }: { stream: string; seq: number }): string => `${stream}/${seq}`;
export const inWords = (code = ''): string => labelOf(code).toLowerCase();

export const VOTED: Record<string, string> = {
  approve: 'approved',
  edit: 'edited and approved',
  reject: 'rejected',
  escalate: 'passed it up to a lead',
  ask: 'asked the requester a question',
  happened: 'found that it happened',
  did_not_happen: 'found that it did not happen',
  answer: 'answered the request',
  rerun: 'sent the request to another agent',
  close: 'closed it without an answer',
};

/** What the run's own log leaves out, and an auditor wants: the review itself, and erasure. */
const SENTENCES: Record<string, (event: Recorded, who: string) => string> = {
  'review.opened': () => 'A review was opened, and what it shows was frozen.',
  'review.voted': ({ actor, facts }, who) =>
    `${who} (roles: ${actor.roles.join(', ')}) ${VOTED[facts.action ?? ''] ?? 'voted'}${facts.code ? ` (${inWords(facts.code)})` : ''}.`,
  'review.commented': (_, who) => `${who} wrote on the review.`,
  'review.reassigned': (_, who) => `${who} reassigned the review.`,
  'review.decided': ({ facts }) => `The review was closed as ${inWords(facts.outcome)}.`,
  'review.breach': () => 'The review became overdue.',
  'review.escalation': () => 'The review was escalated.',
  'review.expired': () => 'The review expired with no decision.',
  'review.withdrawn': () => 'The review was withdrawn.',
  [RETIRED_EVENT]: ({ facts }) =>
    `The run was retired after ${facts.days} days. A legal hold has since brought it back.`,
  [ERASED_EVENT]: ({ facts }, who) =>
    facts.reason === 'expired'
      ? 'Content reached the end of its retention and was erased.'
      : `${who} erased the content.`,
};

/** A run's story in plain words, a line for each event that has one. It holds no content. */
export function narrate(
  events: Recorded[],
  { people, person, registry }: Directory,
): z.infer<typeof lineSchema>[] {
  const names = namesOf(
    people,
    events.flatMap(({ facts }) => facts.steps ?? []),
    registry,
  );
  return events.flatMap((event) => {
    const text = EXPLAINED_TYPES.includes(event.type)
      ? sentenceOf(withFacts(event), names)
      : SENTENCES[event.type]?.(event, person(event.actor.id));
    return text ? { id: eventId(event), at: event.at, text } : [];
  });
}
