import type { Profile } from './profile';
import type { Slot } from './slots';

// Writing and checking are added unasked, so a card must say plainly that it does them to other steps' work.

export const WRITING = new Set(['write', 'draft', 'compos', 'synthes']);
const CHECKING = new Set(['check', 'review', 'proofread', 'verifi', 'critiqu']);
const FINDINGS = /^(findings|context|facts|evidence|sources|research|results)$/;
const FROM_FINDINGS =
  /\b(?:from|based on|using) (?:\w+ ){0,3}(?:findings|earlier steps|previous steps|other agents)\b/i;
const DRAFT = /^(draft|reply|response|answer)$/;
const OF_A_DRAFT = /\b(?:drafts?|repl(?:y|ies)|responses?|answers?)\b/i;

const isText = ({ type, list }: Slot): boolean => (type ?? 'string') === 'string' && !list;

export function findingsSlot({ inputs }: Profile): Slot | undefined {
  return inputs.find((slot) => isText(slot) && slot.words.some((word) => FINDINGS.test(word)));
}

export function draftSlot({ inputs }: Profile): Slot | undefined {
  return inputs.find((slot) => isText(slot) && slot.words.some((word) => DRAFT.test(word)));
}

export function isWriter(profile: Profile): boolean {
  if (!profile.verbs.some((verb) => WRITING.has(verb))) return false;
  return profile.plainText
    ? FROM_FINDINGS.test(profile.capability.description)
    : findingsSlot(profile) !== undefined;
}

export function isChecker(profile: Profile): boolean {
  if (!profile.verbs.some((verb) => CHECKING.has(verb))) return false;
  return profile.plainText
    ? OF_A_DRAFT.test(profile.capability.description)
    : draftSlot(profile) !== undefined;
}
