import { principalSchema, type Principal } from '../domain/principal';
import type { Db } from '../platform/database';
import { Prisma, type Principal as PrincipalRow } from '../platform/generated/client';

export type PrincipalWithTeam = PrincipalRow & {
  team: { useCaseKey: string };
  onBehalfOf: PrincipalRow | null;
};

export const PRINCIPAL_INCLUDE = { team: { select: { useCaseKey: true } }, onBehalfOf: true } as const;

/** Prisma stores a list that was not given as NULL, and makes it empty again only in its own queries. */
const LISTS = ['roles', 'grants', 'otherTeamIds', 'groups', 'scopes', 'useCaseKeys']
  .map((name) => `coalesce(p."${name}", '{}') AS "${name}"`)
  .join(', ');

/** A `PrincipalWithTeam` for the person `p`, who acts for nobody. `include` would take a query for each relation. */
export const PERSON_COLUMNS = Prisma.sql`p.*, ${Prisma.raw(LISTS)}, NULL AS "onBehalfOf",
  (SELECT json_build_object('useCaseKey', "useCaseKey") FROM "Team" WHERE id = p."teamId") AS team`;

export const NO_EXTRAS = { grants: [], otherTeamIds: [], groups: [], useCaseKeys: [] };

export const principalStream = (id: string): string => `principal:${id}`;

export const isClosed = ({ disabledAt, expiresAt }: PrincipalRow): boolean =>
  disabledAt !== null || (expiresAt !== null && expiresAt <= new Date());

/** A person whose groups give them no role keeps their account, and can do nothing with it. */
const hasLapsed = (row: PrincipalRow): boolean =>
  isClosed(row) || (row.kind === 'person' && row.roles.length === 0);

const USE_GRAIN_MS = 5 * 60_000;

/** The time of last use is kept coarsely, so that reading does not mean writing. */
export const isUseStale = (lastUsedAt: Date | null): boolean =>
  !lastUsedAt || Date.now() - lastUsedAt.getTime() > USE_GRAIN_MS;

/** An end user has their application's use cases and attributes as they are now, and only what it may still state. */
function vouchedFor(row: PrincipalWithTeam, application: PrincipalRow): Principal | null {
  const held = toPrincipal({ ...application, team: row.team, onBehalfOf: null });
  const vouchesFor = held?.vouchesFor;
  if (!held || !vouchesFor) return null;
  const stated = Object.entries(row.attributes ?? {}).filter(([name]) => vouchesFor.includes(name));
  return principalSchema.parse({
    ...held,
    id: row.id,
    kind: row.kind,
    name: row.name,
    roles: row.roles,
    grants: [],
    vouchesFor: null,
    attributes: { ...Object.fromEntries(stated), ...held.attributes },
    onBehalfOfId: application.id,
    makerId: application.onBehalfOfId,
  });
}

/** The principal as it stands now, or null when it, or whoever it acts for, is disabled or expired. */
export function toPrincipal(row: PrincipalWithTeam): Principal | null {
  if (hasLapsed(row) || (row.onBehalfOf && hasLapsed(row.onBehalfOf))) return null;
  if (row.kind === 'end_user' && row.onBehalfOf) return vouchedFor(row, row.onBehalfOf);
  // A key never outranks its maker: a role or a team that the person loses, their keys lose too.
  const maker = row.kind === 'key' && !row.onBehalfOf?.roles.includes('admin') ? row.onBehalfOf : null;
  if (maker && ![maker.teamId, ...maker.otherTeamIds].includes(row.teamId)) return null;
  return principalSchema.parse({
    ...row,
    scopes: row.scopes.length > 0 ? row.scopes : undefined,
    roles: maker ? row.roles.filter((role) => role === 'requester' || maker.roles.includes(role)) : row.roles,
    auditScope: row.auditScope ?? row.onBehalfOf?.auditScope ?? undefined,
    teamIds: [row.teamId, ...row.otherTeamIds],
    useCaseKeys: row.useCaseKeys.length > 0 ? row.useCaseKeys : [row.team.useCaseKey],
  });
}

/** Those of the principals that are still active, by id. */
export async function loadPrincipals(db: Db, ids: string[]): Promise<Map<string, Principal>> {
  const rows = await db.principal.findMany({ where: { id: { in: ids } }, include: PRINCIPAL_INCLUDE });
  return new Map(rows.flatMap((row) => toPrincipal(row) ?? []).map((principal) => [principal.id, principal]));
}

export async function loadPrincipal(db: Db, id: string): Promise<Principal | null> {
  return (await loadPrincipals(db, [id])).get(id) ?? null;
}

/** Display names by id, for screens and exports. Events hold ids only. */
export async function principalNames(db: Db, ids: string[]): Promise<Map<string, string>> {
  const rows = await db.principal.findMany({
    where: { id: { in: [...new Set(ids)] } },
    select: { id: true, name: true },
  });
  return new Map(rows.map((row) => [row.id, row.name]));
}
