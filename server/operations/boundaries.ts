import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { command } from '../access/command';
import { PRINCIPAL_INCLUDE, loadPrincipals, toPrincipal } from '../access/principals';
import {
  BOUNDARY_KEYS,
  OWNERS,
  OWNER_FIELDS,
  boundaryKeySchema,
  runbookUrlSchema,
  type BoundaryKey,
  type OwnerField,
} from '../domain/boundary';
import { Refusal } from '../domain/errors';
import { plainText } from '../domain/json';
import type { Principal } from '../domain/principal';
import { DEFAULT_QUEUE } from '../domain/queue';
import { ROLES, can } from '../domain/roles';
import { notify, type Message } from '../notices/notify';
import type { Db } from '../platform/database';
import type { Tx } from '../platform/transaction';
import { readQueues } from '../review/queues/configuration';

const ownerSchema = z.uuid().nullable().default(null);

export const boundarySchema = z.object({
  key: boundaryKeySchema,
  runtimeOwnerId: ownerSchema,
  decisionOwnerId: ownerSchema,
  evidenceOwnerId: ownerSchema,
  runbookUrl: runbookUrlSchema.nullable().default(null),
  /** Its notices also go to the webhooks that cover this queue. */
  queueKey: plainText(64).nullable().default(DEFAULT_QUEUE),
});
export type Boundary = z.infer<typeof boundarySchema>;

export const boundariesSchema = z.object({
  items: z.array(boundarySchema),
  /** Who could own one. */
  people: z.array(z.object({ id: z.string(), name: z.string() })),
});

export async function readBoundaries(db: Db): Promise<Record<BoundaryKey, Boundary>> {
  const rows = await db.boundary.findMany();
  const all = BOUNDARY_KEYS.map((key) => [
    key,
    boundarySchema.parse(rows.find((row) => row.key === key) ?? { key }),
  ]);
  return Object.fromEntries(all) as Record<BoundaryKey, Boundary>;
}

const mayOwn = (principal: Principal | undefined): boolean =>
  principal?.kind === 'person' && can(principal, 'alerts.answer');

/** Every active person who could answer an alert. */
async function possibleOwners(db: Db): Promise<Principal[]> {
  const roles = ROLES.filter((role) => can({ roles: [role], grants: [] }, 'alerts.answer'));
  const rows = await db.principal.findMany({
    where: { kind: 'person', roles: { hasSome: roles } },
    include: PRINCIPAL_INCLUDE,
    orderBy: { name: 'asc' },
  });
  return rows.flatMap((row) => toPrincipal(row) ?? []).filter(mayOwn);
}

export async function listBoundaries(caller: Caller): Promise<z.infer<typeof boundariesSchema>> {
  demand(caller, 'stops.manage');
  const { db } = caller.platform;
  return {
    items: Object.values(await readBoundaries(db)),
    people: (await possibleOwners(db)).map(({ id, name }) => ({ id, name })),
  };
}

export function saveBoundary(caller: Caller, boundary: Boundary): Promise<{ key: BoundaryKey }> {
  const { key, runbookUrl, ...settings } = boundary;
  return command(caller, 'stops.manage', async (tx) => {
    const people = await loadPrincipals(
      tx.db,
      OWNER_FIELDS.flatMap((field) => boundary[field] ?? []),
    );
    for (const field of OWNER_FIELDS) {
      const id = boundary[field];
      if (id && !mayOwn(people.get(id)))
        throw new Refusal(
          'invalid',
          `The ${OWNERS[field][0].toLowerCase()} must be an active admin, operator, agent owner, lead or auditor.`,
        );
    }
    if (boundary.queueKey !== null && !(await readQueues(tx.db)).has(boundary.queueKey))
      throw new Refusal('invalid', `There is no queue “${boundary.queueKey}”.`);
    await tx.db.boundary.upsert({ where: { key }, create: boundary, update: boundary });
    tx.hint('policy');
    const data = { key, hasRunbook: runbookUrl !== null, ...settings };
    return { result: { key }, event: await tx.record(`boundary:${key}`, { type: 'boundary.saved', data }) };
  });
}

interface Audience {
  owners: OwnerField[];
  /** When none of those owners is set or still active, the first of these roles that anyone holds is told. */
  otherwise?: ('operator' | 'admin')[];
  exceptId?: string;
}

/** Tells a boundary's owners in the console and by e-mail, and its webhooks. */
export async function tellBoundary(
  tx: Tx,
  key: BoundaryKey,
  { owners, otherwise = [], exceptId }: Audience,
  message: Message,
): Promise<void> {
  const boundary = (await readBoundaries(tx.db))[key];
  const people = await possibleOwners(tx.db);
  const named = people.filter(({ id }) => owners.some((field) => boundary[field] === id));
  const byRole = otherwise.map((role) => people.filter(({ roles }) => roles.includes(role)));
  const told = [named, ...byRole].find((group) => group.length > 0) ?? [];
  await notify(
    tx,
    told.map(({ id }) => id).filter((id) => id !== exceptId),
    { queueKey: boundary.queueKey ?? undefined, ...message },
  );
}
