import type { Capability } from '../../domain/capability';
import { perPlatform, type Platform } from '../../platform/platform';
import { createTextIndex, type TextField, type TextIndex } from '../../search/text-index';
import type { Registry } from '../view';
import type { Vocabulary } from './vocabulary';

/** What a word counts for each request that had it. */
const LEARNED_WEIGHT = 0.3;

function fieldsOf(capability: Capability): TextField[] {
  return [
    { text: capability.name, weight: 1.5 },
    { text: capability.key, weight: 0.5 },
    { text: capability.tags.join(' '), weight: 1.5 },
    { text: capability.description, weight: 1 },
    { text: capability.examples.join(' '), weight: 0.8 },
    // What is said of the agent is shared by all its skills, so it must not decide between them.
    { text: capability.agentName, weight: 0.5 },
    { text: capability.agentDescription, weight: 0.4 },
  ];
}

const stateOf = perPlatform(() => ({
  index: createTextIndex(),
  listed: new Map<string, Capability>(),
  vocabularies: new Map<string, Vocabulary>(),
}));

/** The text index, brought level with these views. They keep the objects that have not changed. */
export function textIndexOf(
  platform: Platform,
  { listed }: Registry,
  vocabularies: Map<string, Vocabulary>,
): TextIndex {
  const state = stateOf(platform);
  if (state.listed === listed && state.vocabularies === vocabularies) return state.index;
  for (const id of state.listed.keys()) if (!listed.has(id)) state.index.delete(id);
  for (const [id, capability] of listed) {
    const vocabulary = vocabularies.get(id);
    if (state.listed.get(id) === capability && state.vocabularies.get(id) === vocabulary) continue;
    const learned = vocabulary?.terms.map(([term, requests]): [string, number] => [
      term,
      LEARNED_WEIGHT * requests,
    ]);
    state.index.set(id, fieldsOf(capability), learned);
  }
  Object.assign(state, { listed, vocabularies });
  return state.index;
}
