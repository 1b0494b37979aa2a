import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command, type CommandTx, type Recorded } from '../../access/command';
import { Refusal } from '../../domain/errors';
import {
  dayOf,
  daysAfter,
  documentKeySchema,
  documentPath,
  documentTermsSchema,
  type DocumentFields,
} from '../../domain/knowledge';
import type { Principal } from '../../domain/principal';
import { retractNotices } from '../../notices/notify';
import type { Document } from '../../platform/generated/client';
import { demandManaged, documentStream, findDocument, lockCorpus, ownerNamed } from './find';
import { checkSupersedes, settleSupersession } from './supersede';

export const byKey = z.object({ id: documentKeySchema });
export const changeSchema = z.strictObject({ ...byKey.shape, ...documentTermsSchema.partial().shape });

export type Terms = Pick<
  Document,
  | 'key'
  | 'ownerId'
  | 'teamId'
  | 'domain'
  | 'effectiveOn'
  | 'expiresOn'
  | 'supersedes'
  | 'reviewEveryDays'
  | 'reviewedOn'
  | 'reviewDueOn'
>;

/** The terms that result from saying `fields` of a document, checked. */
export async function termsAfter(
  tx: CommandTx,
  principal: Principal,
  before: Terms,
  fields: DocumentFields,
): Promise<Terms> {
  const {
    domain = before.domain,
    effectiveOn = before.effectiveOn,
    expiresOn = before.expiresOn,
    reviewEveryDays = before.reviewEveryDays,
    reviewedOn = before.reviewedOn,
    supersedes = before.supersedes,
    owner = before.ownerId,
  } = fields;
  if (expiresOn && expiresOn <= effectiveOn)
    throw new Refusal(
      'invalid',
      `It would expire (${expiresOn}) no later than it takes effect (${effectiveOn}).`,
    );
  if (fields.reviewedOn && reviewedOn > daysAfter(dayOf(tx.now), 1))
    throw new Refusal('invalid', `Its last review (${reviewedOn}) cannot lie in the future.`);
  const { ownerId, teamId } = owner === before.ownerId ? before : await ownerNamed(tx.db, owner);
  const terms = {
    ...{ key: before.key, ownerId, teamId, domain, effectiveOn, expiresOn, reviewEveryDays, reviewedOn },
    supersedes: [...new Set(supersedes)],
    reviewDueOn: reviewEveryDays ? daysAfter(reviewedOn, reviewEveryDays) : null,
  };
  await checkSupersedes(tx, principal, terms, before.supersedes);
  return terms;
}

export async function storeTerms(
  tx: CommandTx,
  document: Document,
  terms: Terms,
  type = 'document.changed',
): Promise<Recorded> {
  const remindAnew = terms.reviewDueOn !== document.reviewDueOn || terms.ownerId !== document.ownerId;
  await tx.db.document.update({
    where: { id: document.id },
    data: { ...terms, remindedAt: remindAnew ? null : undefined },
  });
  if (remindAnew) await retractNotices(tx, documentPath(document.key));
  await settleSupersession(tx, [...document.supersedes, ...terms.supersedes]);
  return tx.record(documentStream(document.key), { type, data: { ...terms } });
}

function revise(
  caller: Caller,
  id: string,
  type: string,
  fieldsAt: (now: Date) => DocumentFields,
): Promise<{ id: string }> {
  return command(caller, 'knowledge.manage', async (tx) => {
    await lockCorpus(tx);
    const document = await findDocument(tx.db, id);
    demandManaged(caller.principal, document);
    const terms = await termsAfter(tx, caller.principal, document, fieldsAt(tx.now));
    return { result: { id }, event: await storeTerms(tx, document, terms, type) };
  });
}

export const changeDocument = (
  caller: Caller,
  { id, ...fields }: z.infer<typeof changeSchema>,
): Promise<{ id: string }> => revise(caller, id, 'document.changed', () => fields);

/** Its owner has found it still right, and the next review cycle begins. */
export const markReviewed = (caller: Caller, id: string): Promise<{ id: string }> =>
  revise(caller, id, 'document.reviewed', (now) => ({ reviewedOn: dayOf(now) }));
