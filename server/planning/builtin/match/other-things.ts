import { CLAIM, type Profile } from '../cards/profile';
import type { Slot } from '../cards/slots';
import type { Clause } from '../text/clauses';
import {
  AUXILIARIES,
  CHANGES,
  DETERMINERS,
  HANDS_OVER,
  LIGHT_VERBS,
  PAYS,
  PREPOSITIONS,
  isGeneral,
  synonymsOf,
  wordSet,
} from '../text/english';
import { objectOf } from '../text/roles';
import type { Token } from '../text/tokens';
import { askingFor } from './intent';
import type { Reading } from './reading';

/** Whether a verb's object says which skill is meant. A skill with no contract reads the request for itself. */
function mustNameItsThing({ nameTerms, verbs, inputs, plainText }: Profile, verb: string): boolean {
  if (plainText || nameTerms.every((term) => verbs.includes(term) || isGeneral(term))) return false;
  if (HANDS_OVER.has(verb) && inputs.some(({ kind }) => kind === 'prose' || kind === 'string')) return false;
  return (CHANGES.has(verb) || LIGHT_VERBS.has(verb)) && !PAYS.has(verb);
}

/** "The billing address" is not for a skill that is named for the shipping address. "The address" is. */
function isAnotherKind(object: Token[], tokens: Token[], profile: Profile): boolean {
  const { nameTerms, verbs, inputs, vocabulary } = profile;
  const head = object.findLast(({ kind }) => kind === 'word');
  const at = nameTerms.findIndex((term) => head?.terms.includes(term));
  const kind = nameTerms[at - 1];
  const said = head && tokens[tokens.indexOf(head) - 1];
  if (!kind || verbs.includes(kind) || !said || said.role !== 'noun' || said.proper) return false;
  const alike = [kind, ...synonymsOf(kind), ...inputs.flatMap(({ label, key }) => (key ? label : []))];
  const isOwn = (term: string): boolean => alike.includes(term) || vocabulary.get(term) === CLAIM.headline;
  return said.kind === 'word' && said.terms.length > 0 && !said.terms.some(isOwn);
}

/** "Restart Docker on SRV-2" and "remove Kim from TK-12" name a thing within the record. */
function isWithinRecord([name, ...rest]: Token[], { explains }: Reading): boolean {
  const [place, ...record] = rest.slice(rest.findIndex(({ proper }) => !proper));
  return (
    name?.proper === true &&
    !explains.has(name) &&
    ['on', 'in', 'from', 'at'].includes(place?.lower ?? '') &&
    record.some((token) => token.kind !== 'date' && explains.get(token) === 1)
  );
}

function namesAnotherThing(clause: Clause, reading: Reading): boolean {
  const { verb, tokens } = clause;
  const { profile, explains } = reading;
  if (!verb || !profile.action || askingFor(clause, profile.action) !== verb) return false;
  if (!mustNameItsThing(profile, verb.terms[0] ?? '')) return false;
  const object = objectOf(tokens, verb);
  // In "the invoice summary", the last noun is the thing.
  const telling = object.filter(({ kind }, at) => kind === 'code' || at === object.length - 1);
  return (
    (telling.length > 0 && !telling.some((token) => explains.has(token))) ||
    isAnotherKind(object, tokens, profile) ||
    isWithinRecord(tokens.slice(tokens.indexOf(verb) + 1), reading)
  );
}

const JOINTS = wordSet(', ; & and plus also well');
const RELATING = /\b(?:(?:related|similar|linked) to|like|(?:old|new)er than)$/;
const isPadding = ({ label }: Slot, { kind, lower, terms }: Token): boolean =>
  kind !== 'word' ||
  [DETERMINERS, PREPOSITIONS].some((words) => words.has(lower)) ||
  terms.some((term) => label.includes(term));

/** Whether records stand in a plain list. Those in "TK-1 or TK-2" and "TK-1 as a duplicate of TK-2" are not all to be changed. */
function areListed(slot: Slot, places: number[], tokens: Token[]): boolean {
  return places.every((place, nth) => {
    const lead = tokens.slice(nth === 0 ? 0 : (places[nth - 1] ?? 0) + 1, place);
    const words = lead.filter((token) => !isPadding(slot, token) || token.lower === 'to');
    if (RELATING.test(words.map(({ lower }) => lower).join(' '))) return false;
    if (nth === 0) return true;
    const joint = lead.findLastIndex(({ lower }) => JOINTS.has(lower));
    const joined = joint >= 0 || lead.every(({ kind }) => kind !== 'word');
    // "…and TK-2 stays open"
    const next = tokens[place + 1]?.lower ?? '';
    const isSubject = AUXILIARIES.has(next) || /^(?:stays|remains|must|needs)$/.test(next);
    const isPlain = lead.slice(joint + 1).every((token) => isPadding(slot, token) || token.lower === 'as');
    return joined && isPlain && !isSubject;
  });
}

function namesOtherRecords({ tokens }: Clause, { profile, args }: Reading): boolean {
  if (!profile.action) return false;
  return [...args].some(([slot, mentions]) => {
    // The change would reach only the first of them.
    if (slot.kind === 'email' && !slot.list) return new Set(mentions.map(({ value }) => value)).size > 1;
    if (slot.kind !== 'identifier') return false;
    const distinct = mentions.filter(
      ({ certain, value }, at) => certain && mentions.findIndex((one) => one.value === value) === at,
    );
    const places = distinct.map((mention) =>
      tokens.findIndex(({ start }) => start === mention.tokens.at(-1)?.start),
    );
    return !areListed(
      slot,
      places.filter((place) => place >= 0).sort((a, b) => a - b),
      tokens,
    );
  });
}

/** "Prepare a quote for Acme for $5" has the verb and the values of a skill that makes invoices, and is not for it. */
export function actsOnAnother(clause: Clause, reading: Reading): boolean {
  return namesAnotherThing(clause, reading) || namesOtherRecords(clause, reading);
}
