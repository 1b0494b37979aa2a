import type { Thresholds } from '../../../domain/release';
import { AGENT_PINS, TOOL_PINS } from '../../../policy/pins';
import { pinVersion } from '../../releases/pin';
import { THRESHOLDS, saveThresholds } from '../../releases/thresholds';
import { Misplaced, type Names } from '../names';
import { bodiesOf, type Section } from '../section';

interface Pinned {
  kind: 'agent' | 'tool';
  id: string;
  version: string;
}

const keyOf = ({ kind, id }: Pinned, names: Names): string => `${kind} ${names[kind].nameOf(id)}`;

export const pins: Section<'pins', Pinned> = {
  name: 'pins',
  keyOf,
  async read(db, names) {
    const ids = [
      ...(await bodiesOf(db, AGENT_PINS)).values(),
      ...(await bodiesOf(db, TOOL_PINS)).values(),
    ].map(({ versionId }) => versionId);
    const pinned = await db.$queryRaw<Pinned[]>`
      SELECT 'agent' AS kind, "agentId" AS id, version FROM "AgentVersion" WHERE id = ANY(${ids}::uuid[])
      UNION ALL SELECT 'tool', "toolId", number::text FROM "ToolVersion" WHERE id = ANY(${ids}::uuid[])`;
    return new Map(pinned.map((pin) => [keyOf(pin, names), pin]));
  },
  toFile: ({ kind, id, version }, names) => ({ [kind]: names[kind].nameOf(id), version }),
  fromFile({ agent, tool, version }, names) {
    if (agent && !tool) return { kind: 'agent', id: names.agent.idOf(agent, ['agent']), version };
    if (tool && !agent) return { kind: 'tool', id: names.tool.idOf(tool, ['tool']), version };
    throw new Misplaced([], 'Give one of “agent” and “tool”.');
  },
  save: (caller, _key, pin) => pinVersion(caller, pin),
  remove: (caller, _key, pin) => pinVersion(caller, { ...pin, version: null }),
};

export const thresholds: Section<'thresholds', Thresholds> = {
  name: 'thresholds',
  read: (db) => bodiesOf(db, THRESHOLDS),
  toFile: (stored) => stored,
  fromFile: (item) => item,
  save: (caller, _key, stored) => saveThresholds(caller, stored),
};
