import type { Wire } from '../../../domain/plan';
import type { Profile } from '../cards/profile';

/** A step of a plan that is still being put together. */
export interface Draft {
  id: string;
  profile: Profile;
  instruction: string;
  inputs: Record<string, Wire>;
  /** Steps that it follows besides those it takes input from. */
  /** The fields that the requester must be asked for, even if they are optional. */
  asks?: string[];
  after: Draft[];
  /** The request asked for what it returns. Otherwise it only supplies another step. */
  answers: boolean;
  checks: boolean;
  /** Set only where the request itself called for the skill, since search learns from it. */
  match?: number;
}

export function addDraft(
  drafts: Draft[],
  draft: Omit<Draft, 'id' | 'after' | 'checks'> & Partial<Draft>,
): Draft {
  const stem = draft.profile.capability.key.replace(/[^\w.:-]+/g, '-').slice(0, 56);
  let id = stem;
  for (let count = 2; drafts.some((other) => other.id === id); count += 1) id = `${stem}-${count}`;
  const added = { after: [], checks: false, ...draft, id };
  drafts.push(added);
  return added;
}
