import { setTimeout } from 'node:timers/promises';
import type { Capability } from '../../domain/capability';
import { perPlatform, type Platform } from '../../platform/platform';
import { currentSpace } from '../../search/embedder';
import { EXACT_UP_TO, nearestSkills } from '../../search/stored-vectors';
import type { Registry } from '../view';
import type { Closeness } from './fuse';

/** After this, a search goes on with text alone. */
const PATIENCE_MS = 3000;

/** A queue that outgrew the model would make every search wait its full patience. */
const MAX_WAITING = 64;

const queueOf = perPlatform(() => ({ waiting: 0 }));

const listsOf = new WeakMap<Map<string, Capability>, { only: string[] } | { except: string[] }>();

function shorterList(
  registry: Registry,
  usable: Map<string, Capability>,
): { only: string[] } | { except: string[] } {
  const list =
    listsOf.get(usable) ??
    (usable.size <= Math.max(EXACT_UP_TO, registry.listed.size / 2)
      ? { only: [...usable.keys()] }
      : { except: [...registry.listed.keys()].filter((id) => !usable.has(id)) });
  listsOf.set(usable, list);
  return list;
}

/**
 * Starts to embed a query, and returns the function that measures the nearest usable skills and those in
 * `also`. With no working model it finds none.
 */
export function askMeaning(
  platform: Platform,
  text: string,
): (registry: Registry, usable: Map<string, Capability>, also: string[]) => Promise<Map<string, Closeness>> {
  const space = currentSpace(platform);
  const queue = queueOf(platform);
  if (!space || !text.trim() || queue.waiting >= MAX_WAITING) return async () => new Map();
  queue.waiting++;
  const embedding = space.embed([text]).finally(() => queue.waiting--);
  // The embedder reports its own failures.
  const embedded = Promise.race([embedding, setTimeout(PATIENCE_MS, [], { ref: false })]).catch(() => []);
  return async (registry, usable, also) => {
    const [vector] = await embedded;
    if (!vector) return new Map();
    const rows = await nearestSkills(platform, {
      model: space.id,
      vector,
      among: shorterList(registry, usable),
      also,
    });
    return new Map(
      rows.flatMap(({ capabilityId, card, learned }) =>
        card === null || !usable.has(capabilityId)
          ? []
          : [
              [
                capabilityId,
                { card: space.closeness(card), learned: learned === null ? null : space.closeness(learned) },
              ],
            ],
      ),
    );
  };
}
