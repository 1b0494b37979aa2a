import { stringify } from 'yaml';
import { isJsonObject, type JsonObject } from '../../domain/json';
import { PARTS } from '../../domain/release';
import { canonicalJson } from '../../evidence/digest';
import type { Platform } from '../../platform/platform';
import { registryView } from '../../registry/view';
import type { Entry } from './combination';

export interface Described {
  part: string;
  name: string;
  /** Its settings as YAML, with names in place of ids. */
  text: string;
  /** Why its runs could not work today. */
  problem: string | null;
}

const FIXED_NAMES: Record<string, string> = { knowledge: 'What agents read', thresholds: 'Gate and canary' };

/** The fields in which a value differs from another. A list is kept whole, as its order has a meaning. */
function apartFrom(value: unknown, other: unknown): unknown {
  if (!isJsonObject(value) || !isJsonObject(other)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([field, own]) => canonicalJson(own) !== canonicalJson(other[field]))
      .map(([field, own]) => [field, apartFrom(own, other[field])]),
  );
}

/** Returns a function that puts an entry of a manifest into words, less what it shares with `other`. */
export async function describer(
  platform: Platform,
): Promise<(entry: Entry, other?: JsonObject) => Described> {
  const { db } = platform;
  const { byId, standing, agents } = await registryView(platform, Date.now());
  const named = { select: { id: true, name: true } };
  const names = new Map(
    [...(await db.upstream.findMany(named)), ...(await db.team.findMany(named))].map(({ id, name }) => [
      id,
      name,
    ]),
  );

  function pinned({ kind, key, released }: Entry): Omit<Described, 'part'> {
    const id = String(released.versionId);
    if (kind.name === 'tool_version') {
      const tool = byId.get(id);
      const problem = tool?.tool?.changed === false ? null : 'Its server no longer offers this version.';
      return { name: tool?.key ?? key, text: `Version ${tool?.version}`, problem };
    }
    const version = agents.get(key)?.versions.find((one) => one.id === id);
    const [skill] = version?.capabilities ?? [];
    const gone = standing.get(id)?.status === 'retired' ? 'retired' : 'replaced at its address';
    const problem = version?.offered.length
      ? null
      : `This version has been ${gone}, so no run can call the agent.`;
    return { name: skill?.agentName ?? key, text: `Version ${skill?.version}`, problem };
  }

  function configured({ kind, key, released }: Entry, other?: JsonObject): Omit<Described, 'part'> {
    let problem: string | null = null;
    const shown =
      kind.name === 'knowledge'
        ? { snapshot: released.snapshot ?? 'The live corpus' }
        : apartFrom(released, other);
    const withNames = (field: unknown, value: unknown): unknown => {
      if (typeof value !== 'string' || (field !== 'upstreamId' && field !== 'teamId')) return value;
      if (field === 'upstreamId' && !names.has(value))
        problem = 'An upstream of this route has been removed.';
      return names.get(value) ?? value;
    };
    const text = stringify(shown, withNames, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
    return {
      name: FIXED_NAMES[kind.name] ?? (typeof released.name === 'string' ? released.name : key),
      text,
      problem,
    };
  }

  return (entry, other) => ({
    part: PARTS[entry.kind.name]?.label ?? entry.kind.name,
    ...('versionId' in entry.released ? pinned(entry) : configured(entry, other)),
  });
}
