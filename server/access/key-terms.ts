import { z } from 'zod';
import { Refusal, notFound } from '../domain/errors';
import { plainText } from '../domain/json';
import { DEFAULT_USE_CASE } from '../domain/use-case';
import { Prisma } from '../platform/generated/client';
import type { Tx } from '../platform/transaction';
import type { Caller } from './caller';
import { principalStream } from './principals';
import { withdrawing } from './withdraw';

/** What only an admin decides about a key. */
export const keyTermsSchema = z.object({
  useCaseKeys: z
    .array(plainText(64))
    .max(50)
    .optional()
    .describe('The use cases that it may pick, the default first. Empty means its team’s'),
  vouchesFor: z
    .array(plainText(100).min(1))
    .max(50)
    .nullish()
    .describe('Lets it act for its own end users, and state these attributes of them. Null ends that'),
});
export type KeyTerms = z.infer<typeof keyTermsSchema>;

/** A caller who is mapped to a use case that does not exist could start nothing. */
export async function demandUseCases(tx: Tx, keys: string[]): Promise<void> {
  const saved = await tx.db.configuration.findMany({
    where: { kind: 'use_case', key: { in: keys } },
    select: { key: true },
  });
  const unknown = keys.find((key) => key !== DEFAULT_USE_CASE && !saved.some((row) => row.key === key));
  if (unknown !== undefined) throw new Refusal('invalid', `There is no use case “${unknown}”.`);
}

export async function setKeyTerms(tx: Tx, id: string, { useCaseKeys, vouchesFor }: KeyTerms): Promise<void> {
  await demandUseCases(tx, useCaseKeys ?? []);
  const { roles } = await tx.db.principal.update({
    where: { id },
    data: { useCaseKeys, vouchesFor: vouchesFor === null ? Prisma.DbNull : vouchesFor },
  });
  // Any other role would let it read the runs of another application's end users.
  if (vouchesFor && roles.join() !== 'requester')
    throw new Refusal('invalid', 'A key that acts for end users must have the requester role and no other.');
  tx.hint('policy');
}

export function changeKey(
  caller: Caller,
  { id, ...terms }: KeyTerms & { id: string },
): Promise<{ id: string }> {
  return withdrawing(caller, 'access.manage', async (tx) => {
    if (!(await tx.db.principal.findUnique({ where: { id, kind: 'key', disabledAt: null } })))
      throw notFound('key');
    await setKeyTerms(tx, id, terms);
    return {
      result: { id },
      event: await tx.record(principalStream(id), { type: 'key.changed', data: terms }),
    };
  });
}

/**
 * A key copies its maker's use cases and attributes. When those change, it must not be left with laxer ones.
 * An admin's keys have terms of their own.
 */
export async function rebindKeys(tx: Tx, makers: Prisma.PrincipalWhereInput): Promise<void> {
  const keys = await tx.db.principal.findMany({
    where: { kind: 'key', disabledAt: null, onBehalfOf: { ...makers, NOT: { roles: { has: 'admin' } } } },
    include: { onBehalfOf: { include: { team: true } } },
  });
  for (const { id, useCaseKeys: held, onBehalfOf: maker } of keys) {
    if (!maker) continue;
    const allowed = maker.useCaseKeys.length > 0 ? maker.useCaseKeys : [maker.team.useCaseKey];
    const kept = held.filter((key) => allowed.includes(key));
    const attributes = maker.attributes ?? {};
    await tx.db.principal.update({
      where: { id },
      data: { attributes, useCaseKeys: kept.length > 0 ? kept : allowed },
    });
  }
  tx.hint('policy');
}
