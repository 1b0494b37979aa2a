import type { Capability } from '../domain/capability';
import type { Platform } from '../platform/platform';
import { configurationAt } from '../policy/configuration';
import { AGENT_PINS, TOOL_PINS } from '../policy/pins';
import { registryView, withVersions, type Registry } from './view';

/** Planners cache by a registry's identity, so each release keeps one for as long as nothing changes. */
const narrowed = new WeakMap<Registry, Map<number, Registry>>();

/** The registry as the runs of a release see it. Without pins, it is the view itself. */
export async function registryAt(platform: Platform, release: number, notBefore?: number): Promise<Registry> {
  const registry = await registryView(platform, notBefore);
  const agents = await configurationAt(platform, AGENT_PINS, release);
  const tools = await configurationAt(platform, TOOL_PINS, release);
  if (agents.size + tools.size === 0) return registry;
  const byRelease = narrowed.get(registry) ?? new Map<number, Registry>();
  const pinned =
    byRelease.get(release) ??
    withVersions(registry, new Map([...agents, ...tools].map(([id, { body }]) => [id, body.versionId])));
  narrowed.set(registry, byRelease.set(release, pinned));
  return pinned;
}

/** Search knows only what the catalog lists. A skill that a pin leaves out stands for the pinned version's own. */
export function asPinned<T extends { capability: Capability }>({ listed, byKey }: Registry, found: T[]): T[] {
  const ids = new Set(found.map(({ capability }) => capability.id));
  return found.flatMap((one) => {
    const { id, key, agentId } = one.capability;
    if (listed.has(id)) return one;
    const capability = byKey.get(key)?.find((other) => other.agentId === agentId && listed.has(other.id));
    if (!capability || ids.has(capability.id)) return [];
    ids.add(capability.id);
    return { ...one, capability };
  });
}
