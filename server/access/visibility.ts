import type { RunOwners } from '../domain/live';
import type { Principal } from '../domain/principal';
import { can } from '../domain/roles';
import { createdAtOf } from '../domain/run-id';
import { Prisma } from '../platform/generated/client';

/** The runs `r` that exist for a principal. A run must meet `all`, and one of `anyOf` if that has any. */
export function visibleRunsSql(principal: Principal): { all: Prisma.Sql[]; anyOf: Prisma.Sql[] } {
  const { sql } = Prisma;
  const { from, to, teamIds = [] } = principal.auditScope ?? {};
  const all = [sql`r."retiredAt" IS NULL`];
  if (from) all.push(sql`r."createdAt" >= ${new Date(from)}`);
  if (to) all.push(sql`r."createdAt" < ${new Date(to)}`);
  const ofTeams = (ids: string[]): Prisma.Sql[] => ids.map((id) => sql`r."teamId" = ${id}::uuid`);
  if (principal.auditScope || can(principal, 'runs.read_all')) return { all, anyOf: ofTeams(teamIds) };
  const theirs = ofTeams(can(principal, 'runs.read_team') ? principal.teamIds : []);
  return { all, anyOf: [sql`r."principalId" = ${principal.id}::uuid`, ...theirs] };
}

/** The same rule for one run that is not retired. Its id gives its date. */
export function maySeeRun(principal: Principal, run: RunOwners): boolean {
  if (principal.auditScope) {
    const { from, to, teamIds } = principal.auditScope;
    const at = createdAtOf(run.id).getTime();
    const inTime = (!from || at >= Date.parse(from)) && (!to || at < Date.parse(to));
    return inTime && (teamIds.length === 0 || teamIds.includes(run.teamId));
  }
  if (can(principal, 'runs.read_all') || run.principalId === principal.id) return true;
  return can(principal, 'runs.read_team') && principal.teamIds.includes(run.teamId);
}

/** Seeing a run shows its steps and figures. Its words are for the requester, and people granted them. */
export function mayReadContent(principal: Principal, run: { principalId: string }): boolean {
  return run.principalId === principal.id || can(principal, 'content.read');
}

/** The agents that a principal may use. `mayUse` is the same rule for one agent. */
export function usableAgents({ roles, teamIds }: Principal): Prisma.AgentWhereInput {
  return {
    kind: 'agent',
    AND: [
      { OR: [{ permittedRoles: { isEmpty: true } }, { permittedRoles: { hasSome: roles } }] },
      { OR: [{ permittedTeamIds: { isEmpty: true } }, { permittedTeamIds: { hasSome: teamIds } }] },
    ],
  };
}

/** The agents that a principal may change. */
export function managedAgents(principal: Principal): Prisma.AgentWhereInput {
  if (can(principal, 'agents.manage_all')) return { kind: 'agent' };
  return { kind: 'agent', teamId: { in: can(principal, 'agents.manage') ? principal.teamIds : [] } };
}

/** For names in reports: the agents that exist for a principal, and the tool servers that do. */
export function visibleProviders(principal: Principal): Prisma.AgentWhereInput {
  if (can(principal, 'runs.read_all')) return {};
  return { OR: [visibleAgents(principal), { kind: 'tool_server', teamId: { in: principal.teamIds } }] };
}

/** The agents that exist for a principal: those it may use, and those it answers for. */
export function visibleAgents(principal: Principal): Prisma.AgentWhereInput {
  if (can(principal, 'runs.read_all')) return { kind: 'agent' };
  return { OR: [usableAgents(principal), managedAgents(principal)] };
}
