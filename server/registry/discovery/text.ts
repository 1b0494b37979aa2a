import type { Capability } from '../../domain/capability';
import { perPlatform, type Platform } from '../../platform/platform';
import { createTextIndex, type TextField, type TextIndex } from '../../search/text-index';
import type { Registry } from '../view';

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

const sameText = (a: Capability, b: Capability): boolean =>
  a === b || JSON.stringify(fieldsOf(a)) === JSON.stringify(fieldsOf(b));

const stateOf = perPlatform(() => ({ index: createTextIndex(), indexed: new Map<string, Capability>() }));

/** The text index, brought level with this view of the registry. Only what changed is read again. */
export function textIndexOf(platform: Platform, { listed }: Registry): TextIndex {
  const state = stateOf(platform);
  if (state.indexed === listed) return state.index;
  for (const id of state.indexed.keys()) if (!listed.has(id)) state.index.delete(id);
  for (const [id, capability] of listed) {
    const before = state.indexed.get(id);
    if (!before || !sameText(before, capability)) state.index.set(id, fieldsOf(capability));
  }
  state.indexed = listed;
  return state.index;
}
