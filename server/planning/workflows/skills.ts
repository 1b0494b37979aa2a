import { demand, type Caller } from '../../access/caller';
import { mayUse, type Capability } from '../../domain/capability';
import { fieldsOf } from '../../domain/fields';
import { groupBy } from '../../domain/group-by';
import type { JsonObject } from '../../domain/json';
import type { Principal } from '../../domain/principal';
import type { StoredWorkflow } from '../../domain/workflow';
import { registryView, type Registry } from '../../registry/view';

const MOST_OFFERED = 50;

const indexes = new WeakMap<Registry, Map<string, Capability[]>>();

/** What a workflow can name: the listed skills, and every tool that someone is entitled to. */
const nameable = ({ listed, entitled }: Registry): Set<Capability> =>
  new Set([...listed.values(), ...[...entitled.values()].flat()]);

/** The listed skills with an id, whether or not their agents are up. */
export function listedAs(registry: Registry, key: string): Capability[] {
  const index = indexes.get(registry) ?? groupBy(nameable(registry), (capability) => capability.key);
  indexes.set(registry, index);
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

interface OfferedSkill extends Pick<Capability, 'key' | 'name'> {
  /** The names of its contracts' fields. None for plain text. */
  takes: string[];
  gives: string[];
}

const namesIn = (schema: JsonObject | null): string[] => fieldsOf(schema).map(({ name }) => name);

/** For the editor to offer: the skills whose id or name holds some text. */
export async function skillsNamed(caller: Caller, text: string): Promise<OfferedSkill[]> {
  demand(caller, 'workflows.manage');
  const wanted = text.trim().toLowerCase();
  const byKey = new Map<string, Capability>();
  for (const skill of nameable(await registryView(caller.platform))) {
    if (mayUse(caller.principal, skill) && `${skill.key} ${skill.name}`.toLowerCase().includes(wanted))
      byKey.set(skill.key, skill);
  }
  return [...byKey.values()]
    .sort((a, b) => a.key.localeCompare(b.key))
    .slice(0, MOST_OFFERED)
    .map(({ key, name, inputSchema, outputSchema }) => ({
      key,
      name,
      takes: namesIn(inputSchema),
      gives: namesIn(outputSchema),
    }));
}
