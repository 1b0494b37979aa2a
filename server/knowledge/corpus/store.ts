import { isDeepStrictEqual } from 'node:util';
import type { CommandTx, Recorded } from '../../access/command';
import { Refusal } from '../../domain/errors';
import { dayOf, type Imported } from '../../domain/knowledge';
import type { Principal } from '../../domain/principal';
import { storePayload } from '../../evidence/payloads';
import { encrypt } from '../../platform/crypto/cipher';
import type { Document } from '../../platform/generated/client';
import { FileProblem } from '../files/problem';
import type { ReadDocument } from '../files/read';
import { keyedDigest } from '../keys';
import { passageContext } from '../retrieval/retrieve';
import { storeTerms, termsAfter } from './change';
import { demandManaged, documentStream, lockCorpus } from './find';
import { settleSupersession } from './supersede';

const PASSAGES_AT_ONCE = 200;
const DEFAULT_DOMAIN = 'general';
const DEFAULT_REVIEW_DAYS = 365;

type Stored = Pick<Imported, 'outcome' | 'id'>;

/** Ends a command that found nothing to change, and so has no event to leave. */
export class Unchanged extends Error {
  constructor(readonly key: string) {
    super();
  }
}

const slugOf = (name: string): string =>
  (name.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['document'])
    .join('-')
    .replace(/^(.{90}).+/su, '$1');

/** A revision that has the name of what it supersedes gets the next free number: handbook, handbook-2. */
async function placeOf(
  { db }: CommandTx,
  { fields, stem }: ReadDocument,
  digest: string,
): Promise<Document | string> {
  const name = fields.id ?? slugOf(stem);
  for (let edition = 1; ; edition += 1) {
    const key = edition === 1 ? name : `${name}-${edition}`;
    const existing = await db.document.findUnique({ where: { key } });
    if (!existing) return key;
    const revises = !fields.id && Boolean(fields.supersedes?.length);
    if (existing.digest === digest && !(revises && fields.supersedes?.includes(key))) {
      if (!existing.withdrawnAt) return existing;
      throw new FileProblem(
        'taken',
        `It is the same as “${key}”, which was withdrawn. Give it another id to bring it back.`,
      );
    }
    if (!revises)
      throw new FileProblem(
        'taken',
        `“${key}” is already in the corpus with other text. Give this one another id, or say that it supersedes that one.`,
      );
  }
}

async function insertPassages(
  { db, platform }: CommandTx,
  documentId: number,
  { passages }: ReadDocument,
): Promise<void> {
  for (let start = 0; start < passages.length; start += PASSAGES_AT_ONCE) {
    const rows = passages
      .slice(start, start + PASSAGES_AT_ONCE)
      .map(({ terms, weights, ...passage }, offset) => {
        const position = start + offset;
        const sealed = encrypt(
          platform.keys,
          JSON.stringify(passage),
          passageContext({ documentId, position }),
        );
        return { position, terms, weights, sealed: sealed.toString('base64') };
      });
    await db.$executeRaw`
      INSERT INTO "Passage" ("documentId", position, terms, weights, sealed)
      SELECT ${documentId}, position, terms, weights, decode(sealed, 'base64')
      FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS given (position int, terms int[], weights real[], sealed text)`;
  }
}

/** A revision stays in the domain and on the cycle of what it replaces, or it would reach other runs than that did. */
async function inheritedBy(
  { db }: CommandTx,
  { supersedes = [], domain }: ReadDocument['fields'],
): Promise<Pick<Document, 'domain' | 'reviewEveryDays'>> {
  const older = await db.document.findMany({ where: { key: { in: supersedes } }, orderBy: { id: 'desc' } });
  const domains = [...new Set(older.map((document) => document.domain))];
  if (!domain && domains.length > 1)
    throw new Refusal(
      'invalid',
      `It supersedes documents of several data domains (${domains.join(', ')}). Name its own.`,
    );
  const [latest = { domain: DEFAULT_DOMAIN, reviewEveryDays: DEFAULT_REVIEW_DAYS }] = older;
  return { domain: latest.domain, reviewEveryDays: latest.reviewEveryDays };
}

export async function storeDocument(
  tx: CommandTx,
  principal: Principal,
  read: ReadDocument,
): Promise<{ result: Stored; event: Recorded }> {
  const { fields, format, text, passages } = read;
  const digest = keyedDigest(
    tx.platform,
    'document',
    JSON.stringify([fields.title, fields.keywords ?? [], text]),
  );
  await lockCorpus(tx);
  const place = await placeOf(tx, read, digest);
  if (typeof place !== 'string') {
    // A file that is sent again must not undo a review that was made since.
    const reviewedOn =
      fields.reviewedOn && fields.reviewedOn > place.reviewedOn ? fields.reviewedOn : undefined;
    const terms = await termsAfter(tx, principal, place, { ...fields, reviewedOn });
    if (isDeepStrictEqual(place, { ...place, ...terms })) throw new Unchanged(place.key);
    demandManaged(principal, place);
    return { result: { outcome: 'updated', id: place.key }, event: await storeTerms(tx, place, terms) };
  }

  const today = dayOf(tx.now);
  const terms = await termsAfter(
    tx,
    principal,
    {
      key: place,
      ownerId: principal.onBehalfOfId ?? principal.id,
      teamId: principal.teamId,
      ...(await inheritedBy(tx, fields)),
      effectiveOn: today,
      expiresOn: null,
      supersedes: [],
      reviewedOn: today,
      reviewDueOn: null,
    },
    fields,
  );
  const payload = await storePayload(tx, text, {
    retention: 'content',
    caseId: null,
    runId: null,
    subjects: [],
  });
  const { id } = await tx.db.document.create({
    data: {
      ...terms,
      format,
      digest,
      title: fields.title,
      payloadId: payload.id,
      passageCount: passages.length,
      createdAt: tx.now,
    },
  });
  await insertPassages(tx, id, read);
  const event = await tx.record(documentStream(place), {
    type: 'document.imported',
    data: { ...terms, format, digest: payload.digest },
  });
  await settleSupersession(tx, terms.supersedes);
  tx.hint('knowledge');
  return { result: { outcome: 'imported', id: place }, event };
}
