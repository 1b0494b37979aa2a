import type { Capability } from '../../domain/capability';
import { overlapOf, termsOf } from '../../search/terms';
import type { Registry } from '../view';

/** The share of their words that two skills must have in common. */
const ALIKE = 0.6;
/** Skills that are alike share their rarer words, so only those are looked up. */
const PROBES = 3;
const MAX_HOLDERS = 30;

const wordsByCapability = new WeakMap<Capability, Set<string>>();

/** The distinct stems in a skill's name and description. */
export function wordsOf(capability: Capability): Set<string> {
  const words =
    wordsByCapability.get(capability) ?? new Set(termsOf(`${capability.name} ${capability.description}`));
  wordsByCapability.set(capability, words);
  return words;
}

function repeats(a: Capability, b: Capability): boolean {
  // One team's cheap and premium forms of a skill are a choice, not waste.
  if (a.family === b.family) return a.teamId !== b.teamId;
  return overlapOf(wordsOf(a), wordsOf(b)) >= ALIKE;
}

function findPairs({ listed, byFamily }: Registry): [Capability, Capability][] {
  const holders = new Map<string, Capability[]>();
  for (const capability of listed.values()) {
    for (const word of wordsOf(capability)) {
      const list = holders.get(word);
      if (list) list.push(capability);
      else holders.set(word, [capability]);
    }
  }
  const pairs = new Map<string, [Capability, Capability]>();
  for (const capability of listed.values()) {
    const probes = [...wordsOf(capability)]
      .map((word) => holders.get(word) ?? [])
      .filter((list) => list.length > 1)
      .sort((a, b) => a.length - b.length)
      .slice(0, PROBES);
    const others = [byFamily.get(capability.family) ?? [], ...probes].flatMap((list) =>
      list.slice(0, MAX_HOLDERS),
    );
    const twin = others.find((other) => other.agentId !== capability.agentId && repeats(capability, other));
    if (twin) pairs.set([capability.agentId, twin.agentId].sort().join(), [capability, twin]);
  }
  return [...pairs.values()];
}

const pairsByView = new WeakMap<Registry['listed'], [Capability, Capability][]>();

/** Pairs of agents that offer much the same skill, whoever may see them. */
export function duplicatesIn(registry: Registry): [Capability, Capability][] {
  const pairs = pairsByView.get(registry.listed) ?? findPairs(registry);
  pairsByView.set(registry.listed, pairs);
  return pairs;
}
