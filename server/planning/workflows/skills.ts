import { mayUse, type Capability } from '../../domain/capability';
import type { Principal } from '../../domain/principal';
import type { StoredWorkflow } from '../../domain/workflow';
import type { Registry } from '../../registry/view';

const indexes = new WeakMap<Registry, Map<string, Capability[]>>();

/** The listed skills with an id, whether or not their agents are up. */
export function listedAs(registry: Registry, key: string): Capability[] {
  let index = indexes.get(registry);
  if (!index) {
    indexes.set(registry, (index = new Map()));
    for (const capability of registry.listed.values())
      index.set(capability.key, [...(index.get(capability.key) ?? []), capability]);
  }
  return index.get(key) ?? [];
}

/** A workflow of another team, or with a skill that the principal may not use, does not exist for them. */
export function existsFor(
  principal: Principal,
  registry: Registry,
  { teamId, steps }: StoredWorkflow,
): boolean {
  if (teamId && !principal.teamIds.includes(teamId)) return false;
  return steps.every(({ capability }) => {
    const skills = listedAs(registry, capability);
    return skills.length === 0 || skills.some((skill) => mayUse(principal, skill));
  });
}
