import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command, type CommandTx, type Recorded } from '../../access/command';
import { Refusal } from '../../domain/errors';
import { plainText } from '../../domain/json';
import {
  dayOf,
  documentFieldsSchema,
  importInTurn,
  sizeProblem,
  type Imported,
} from '../../domain/knowledge';
import type { Principal } from '../../domain/principal';
import { storePayload } from '../../evidence/payloads';
import { encrypt } from '../../platform/cipher';
import type { Document } from '../../platform/generated/client';
import { FileProblem } from '../files/problem';
import type { IncomingFile, ReadDocument } from '../files/read';
import { readInThread } from '../files/reader';
import { keyedDigest } from '../keys';
import { passageContext } from '../retrieval/retrieve';
import { storeTerms, termsAfter } from './change';
import { demandManaged, documentStream, lockCorpus } from './find';
import { settleSupersession } from './supersede';

export const MAX_BATCH = 200;
const PASSAGES_AT_ONCE = 200;
const DEFAULT_DOMAIN = 'general';
const DEFAULT_REVIEW_DAYS = 365;

const textSchema = z.strictObject({
  ...documentFieldsSchema.shape,
  /** Its extension gives the format. With none, it is Markdown. */
  name: plainText(300).min(1),
  text: z.string(),
});

export const batchSchema = z.strictObject({
  documents: z
    .array(
      z.union([
        textSchema,
        z.looseObject({ name: textSchema.shape.name }).describe('Fails by itself, as invalid'),
      ]),
    )
    .min(1)
    .max(MAX_BATCH),
});

type Stored = Pick<Imported, 'outcome' | 'id'>;

/** Ends a command that found nothing to change, and so has no event to leave. */
class Unchanged extends Error {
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

async function store(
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

async function importFile(caller: Caller, file: IncomingFile): Promise<Imported> {
  const nothing = { name: file.name, id: null, cause: null, message: null };
  try {
    const tooLarge = sizeProblem(file.bytes.length);
    if (tooLarge) throw new FileProblem('too_large', tooLarge);
    const read = await readInThread(caller.platform, file);
    const stored = await command(caller, 'knowledge.manage', (tx) => store(tx, caller.principal, read));
    return { ...nothing, ...stored, message: read.warning ?? null };
  } catch (error) {
    if (error instanceof Unchanged) return { ...nothing, outcome: 'unchanged', id: error.key };
    if (!(error instanceof FileProblem || error instanceof Refusal)) throw error;
    const cause =
      error instanceof FileProblem
        ? error.cause
        : error.code === 'not_found'
          ? 'unknown_document'
          : 'invalid';
    return { ...nothing, outcome: 'failed', cause, message: error.message };
  }
}

/** Each file is imported or refused by itself, and has its own line in the answer. */
export async function importFiles(caller: Caller, files: IncomingFile[]): Promise<{ items: Imported[] }> {
  demand(caller, 'knowledge.manage');
  return { items: await importInTurn(files, (file) => importFile(caller, file)) };
}

export async function importTexts(
  caller: Caller,
  { documents }: z.infer<typeof batchSchema>,
): Promise<{ items: Imported[] }> {
  demand(caller, 'knowledge.manage');
  const items = await importInTurn(documents, async (document): Promise<Imported> => {
    const { data, error } = textSchema.safeParse(document);
    if (!data) {
      const message = error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ');
      return { name: document.name, id: null, outcome: 'failed', cause: 'invalid', message };
    }
    const { name, text, ...fields } = data;
    return importFile(caller, { name, fields, bytes: Buffer.from(text), defaults: {} });
  });
  return { items };
}
