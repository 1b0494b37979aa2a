import type { CardSkill } from '../../a2a/card';
import { termsOf } from '../../search/terms';

/** Words that fit any agent, and so find none. */
const EMPTY_TERMS = new Set(
  termsOf(`agent ai assist assistant data general generic handle help helpful information intelligent manage
    operation perform powerful process provide query related request service smart stuff support task thing
    tool user utility various work`),
);
const MIN_TELLING_TERMS = 3;

/** Why search would pass a skill over, and what to write instead. */
export function adviceOn({
  name,
  description,
  examples,
}: Pick<CardSkill, 'name' | 'description' | 'examples'>): string[] {
  const named = new Set(termsOf(name));
  const telling = [...new Set(termsOf(description))].filter((term) => !EMPTY_TERMS.has(term));
  const advice: string[] = [];
  if (telling.length > 0 && telling.every((term) => named.has(term)))
    advice.push('The description only repeats the name. Say what the skill takes and what it gives back.');
  else if (telling.length < MIN_TELLING_TERMS)
    advice.push(
      'The description is vague. Name the records and actions that it covers, in the words a requester would use.',
    );
  if (examples.length === 0)
    advice.push('Add two or three example requests to the card. Search matches on them.');
  return advice;
}
