import { z } from 'zod';
import { tierSchema } from '../../domain/capability';
import { isStopped } from '../../domain/stop-switch';
import { holderKindSchema } from '../../domain/tool';
import { admits, controlsOf, type Judged } from './controls';
import type { Entry, Standing } from './standing';

export const actionSchema = z.object({
  id: z.string(),
  /** An agent, or a team whose plans and keys call a tool. */
  actorKind: holderKindSchema,
  actorId: z.string(),
  actorName: z.string(),
  teamName: z.string(),
  kind: z.enum(['skill', 'tool']),
  key: z.string(),
  name: z.string(),
  version: z.string(),
  toolId: z.string().nullable(),
  serverName: z.string().nullable(),
  tier: tierSchema,
  dataDomains: z.array(z.string()),
  triggeredBy: z.string(),
  /** Those whose envelope admits it and that no switch stops. */
  useCases: z.array(z.string()),
  controls: z.array(z.string()),
  /** Why it could not be taken at that moment, if it could not. */
  blocked: z.string().nullable(),
});
export type Action = z.infer<typeof actionSchema>;

const OR = new Intl.ListFormat('en', { type: 'disjunction' });

function audienceOf({ permittedRoles, permittedTeamIds }: Entry, { teamNames }: Standing): string {
  const teams = permittedTeamIds.map((id) => teamNames.get(id) ?? id).sort();
  const who =
    permittedRoles.length > 0 ? `Anyone with the role ${OR.format(permittedRoles)}` : 'Any requester';
  return teams.length > 0 ? `${who} in ${OR.format(teams)}` : who;
}

/** `targets` are what a stop switch could be aimed at to stop the action. */
function governed(
  { useCases, stops }: Standing,
  judged: Judged,
  targets: Parameters<typeof isStopped>[1][],
): Pick<Action, 'tier' | 'dataDomains' | 'useCases' | 'controls' | 'blocked'> {
  const admitting = useCases.filter((useCase) => admits(useCase, judged));
  const open = admitting.filter(({ key }) => !targets.some((target) => isStopped(stops, target, key)));
  return {
    tier: judged.tier,
    dataDomains: judged.dataDomains,
    useCases: open.map(({ name }) => name),
    controls: controlsOf(judged, admitting),
    blocked: open.length > 0 ? null : admitting.length > 0 ? 'A stop switch is set' : 'No use case admits it',
  };
}

function skillsOf(standing: Standing, agentId: string, agent: Entry): Action[] {
  return (agent.skills ?? []).map(({ id, key, name, version, tier, bindings, delegates, deprecated }) => {
    const judged = { key, tier, bindings, agentName: agent.name, dataDomains: agent.dataDomains };
    const { controls, ...rest } = governed(standing, judged, [{ id, agentId }]);
    return {
      ...rest,
      id,
      key,
      name,
      kind: 'skill',
      version: deprecated ? `${version} (deprecated)` : version,
      actorKind: 'agent',
      actorId: agentId,
      actorName: agent.name,
      teamName: standing.teamNames.get(agent.teamId) ?? '',
      toolId: null,
      serverName: null,
      triggeredBy: audienceOf(agent, standing),
      controls: delegates ? [...controls, 'May start child runs, inside its own run’s limits'] : controls,
    };
  });
}

function toolsOf(standing: Standing, serverId: string, server: Entry): Action[] {
  return (server.entitlements ?? []).map(
    ({ id, toolId, key, name, version, terms, changed, holderKind, holderId }) => {
      const { riskTier: tier, dataDomains, bindings, preconditions, reconciliation } = terms;
      const agent = standing.entries.get(holderId);
      const teamName = standing.teamNames.get(agent?.teamId ?? holderId) ?? '';
      const targets = [serverId, holderId].map((agentId) => ({ id, agentId, family: toolId }));
      const { controls, blocked, ...rest } = governed(
        standing,
        { key, tier, dataDomains, bindings, agentName: server.name },
        targets,
      );
      return {
        ...rest,
        id: `${id} ${holderId}`,
        key,
        name,
        version,
        toolId,
        teamName,
        kind: 'tool',
        actorKind: holderKind,
        actorId: holderId,
        actorName: agent?.name ?? `Plans and keys of ${teamName}`,
        serverName: server.name,
        triggeredBy: agent
          ? `${audienceOf(agent, standing)}, through the agent; or the agent with a key of its own`
          : `Any requester or API key in ${teamName}`,
        controls: [
          ...controls,
          ...preconditions.map((precondition) => `Precondition: ${precondition.name}`),
          ...(reconciliation ? ['A reconciliation procedure is on record'] : []),
        ],
        blocked: changed ? 'The pinned version has changed on its server' : blocked,
      };
    },
  );
}

/** Every action, the riskiest first. */
export function actionsIn(standing: Standing): Action[] {
  const compare = new Intl.Collator('en').compare;
  return [...standing.entries]
    .flatMap(([id, entry]) => [...skillsOf(standing, id, entry), ...toolsOf(standing, id, entry)])
    .sort(
      (a, b) =>
        b.tier - a.tier || compare(a.actorName, b.actorName) || compare(a.key, b.key) || compare(a.id, b.id),
    );
}
