import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Refusal } from '../domain/errors';
import { plainText } from '../domain/json';
import type { Caller } from './caller';
import { command } from './command';
import {
  NO_EXTRAS,
  PRINCIPAL_INCLUDE,
  loadPrincipal,
  principalStream,
  toPrincipal,
  type PrincipalWithTeam,
} from './principals';

export const endUserIdSchema = plainText(200).min(1);

export const endUserSchema = z.strictObject({
  id: endUserIdSchema.describe('The application’s own id for the user'),
  attributes: z
    .record(plainText(100), plainText(500).min(1))
    .optional()
    .describe('They replace those that were given before'),
});
type EndUser = z.infer<typeof endUserSchema>;

function demandTrust({ principal: { vouchesFor } }: Caller, { attributes = {} }: EndUser): void {
  if (!vouchesFor)
    throw new Refusal('forbidden', 'Only a key that an admin has trusted may act on behalf of an end user.');
  // Bindings and review rules read attributes, so an application may state only those that it was trusted with.
  const stray = Object.keys(attributes).find((name) => !vouchesFor.includes(name));
  if (stray !== undefined)
    throw new Refusal('forbidden', `This key is not trusted to state the attribute “${stray}”.`);
}

function rowOf({ platform, principal }: Caller, externalId: string): Promise<PrincipalWithTeam | null> {
  return platform.db.principal.findUnique({
    where: { onBehalfOfId_externalId: { onBehalfOfId: principal.id, externalId } },
    include: PRINCIPAL_INCLUDE,
  });
}

function enrol(application: Caller, { id: externalId, attributes }: EndUser): Promise<string> {
  const { id: onBehalfOfId, name, teamId } = application.principal;
  return command(application, 'runs.start', async (tx) => {
    const made = { kind: 'end_user' as const, name: `${externalId} (${name})`, roles: ['requester'], teamId };
    await tx.db.principal.createMany({
      data: { ...NO_EXTRAS, ...made, onBehalfOfId, externalId },
      skipDuplicates: true,
    });
    const where = { onBehalfOfId_externalId: { onBehalfOfId, externalId } };
    const { id } = await tx.db.principal.update({ where, data: { attributes } });
    const data = { applicationId: onBehalfOfId, attributes: Object.keys(attributes ?? {}) };
    return {
      result: id,
      event: await tx.record(principalStream(id), { type: 'end_user.vouched_for', data }),
    };
  });
}

/** The caller as one of its own end users, who is enrolled the first time. With none named, the caller itself. */
export async function onBehalfOf(application: Caller, user: EndUser | undefined): Promise<Caller> {
  if (!user) return application;
  demandTrust(application, user);
  const { db } = application.platform;
  const row = await rowOf(application, user.id);
  const unchanged = row && (!user.attributes || isDeepStrictEqual(row.attributes, user.attributes));
  const principal = unchanged ? toPrincipal(row) : await loadPrincipal(db, await enrol(application, user));
  if (!principal) throw new Refusal('forbidden', 'This key may no longer act for that end user.');
  return { ...application, principal };
}

/** For a call about one run: its requester, when that is an end user of the calling application. */
export async function actingIn(caller: Caller, runId: string): Promise<Caller> {
  const { platform, principal: application, parentRunId } = caller;
  if (!application.vouchesFor || parentRunId) return caller;
  const run = await platform.db.run.findFirst({
    where: { id: runId, principal: { onBehalfOfId: application.id, kind: 'end_user' } },
    select: { principal: { include: PRINCIPAL_INCLUDE } },
  });
  const principal = run && toPrincipal(run.principal);
  return principal ? { ...caller, principal } : caller;
}

/** For a list: the end user with this id, or the caller itself when none is named. Null for one never seen. */
export async function knownEndUser(application: Caller, id: string | undefined): Promise<Caller | null> {
  if (id === undefined) return application;
  demandTrust(application, { id });
  const row = await rowOf(application, id);
  const principal = row && toPrincipal(row);
  return principal && { ...application, principal };
}
