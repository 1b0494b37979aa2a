import { LRUCache } from 'lru-cache';
import { mayUse, type Capability } from '../../domain/capability';
import type { Principal } from '../../domain/principal';
import type { Registry } from '../view';

const cacheByView = new WeakMap<Registry, LRUCache<string, Map<string, Capability>>>();

/** By id, the listed skills that a principal may use. Those cut off by their breaker are left out, unless asked for. */
export function usableIn(
  registry: Registry,
  principal: Principal,
  evenIfOpen: boolean,
): Map<string, Capability> {
  const cache = cacheByView.get(registry) ?? new LRUCache({ max: 16 });
  cacheByView.set(registry, cache);
  const audience = JSON.stringify([principal.roles, principal.teamIds, evenIfOpen]);
  let usable = cache.get(audience);
  if (!usable) {
    const skills = evenIfOpen
      ? [...registry.listed.values()]
      : [...registry.byKey.values()].flat().filter(({ id, tool }) => !tool || registry.listed.has(id));
    usable = new Map(skills.filter((skill) => mayUse(principal, skill)).map((skill) => [skill.id, skill]));
    cache.set(audience, usable);
  }
  return usable;
}
