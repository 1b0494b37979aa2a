import { entitle, revoke } from '../../../tools/entitle';
import type { Applier, Section } from '../section';

interface Holders {
  teamIds: string[];
  agentIds: string[];
}

const NOBODY: Holders = { teamIds: [], agentIds: [] };

/** Whoever holds the tool already stays on the version that they are pinned to. */
async function setHolders(caller: Applier, tool: string, { teamIds, agentIds }: Holders): Promise<void> {
  const held = await caller.within.db.entitlement.findMany({ where: { tool: { key: tool } } });
  const isNew = (id: string): boolean => !held.some(({ holderId }) => holderId === id);
  for (const teamId of teamIds.filter(isNew)) await entitle(caller, { tool, teamId });
  for (const agentId of agentIds.filter(isNew)) await entitle(caller, { tool, agentId });
  for (const { id, holderId } of held)
    if (!teamIds.includes(holderId) && !agentIds.includes(holderId)) await revoke(caller, id);
}

export const entitlements: Section<'entitlements', Holders> = {
  name: 'entitlements',
  blank: NOBODY,
  async read(db) {
    const tools = await db.tool.findMany({
      where: { server: { removedAt: null } },
      select: { key: true, entitlements: true },
    });
    return new Map(
      tools.map(({ key, entitlements: held }) => {
        const ids = (kind: string): string[] =>
          held.flatMap((one) => (one.holderKind === kind ? one.holderId : []));
        return [key, { teamIds: ids('team'), agentIds: ids('agent') }];
      }),
    );
  },
  toFile: ({ teamIds, agentIds }, { team, agent }) => ({
    teams: teamIds.map(team.nameOf).sort(),
    agents: agentIds.map(agent.nameOf).sort(),
  }),
  fromFile: ({ teams, agents }, { team, agent }) => ({
    teamIds: [...new Set(teams.map((name, place) => team.idOf(name, ['teams', place])))],
    agentIds: [...new Set(agents.map((name, place) => agent.idOf(name, ['agents', place])))],
  }),
  save: setHolders,
  remove: (caller, tool) => setHolders(caller, tool, NOBODY),
};
