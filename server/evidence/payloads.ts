import { v7 as uuidv7 } from 'uuid';
import type { z } from 'zod';
import type { PayloadRef } from '../domain/event';
import { decrypt, encrypt, freshBytes } from '../platform/crypto/cipher';
import type { Db } from '../platform/database';
import type { Keys } from '../platform/crypto/keys';
import { lookup } from '../platform/lookup';
import type { Platform } from '../platform/platform';
import type { Tx } from '../platform/transaction';
import { canonicalJson, sha256 } from './digest';

export interface PayloadScope {
  /** "action" is what a tier 2 or 3 action and its review rest on; the rest is "content". */
  retention: 'action' | 'content';
  caseId: string | null;
  runId: string | null;
  /** The ids of the people that the content is about. */
  subjects: string[];
}

export interface PayloadRow extends PayloadScope {
  id: string;
  ciphertext: Buffer<ArrayBuffer>;
  salt: Buffer<ArrayBuffer>;
  createdAt: Date;
}

/** Encrypts content. The digest is salted, so once the row is erased it says nothing of the content. */
export function sealPayload(
  keys: Keys,
  content: unknown,
  { retention, caseId, runId, subjects }: PayloadScope,
  at: Date,
): { ref: PayloadRef; row: PayloadRow } {
  const id = uuidv7();
  const salt = freshBytes(16);
  const text = canonicalJson(content);
  return {
    ref: { id, digest: sha256(salt, text) },
    row: { retention, caseId, runId, subjects, id, salt, ciphertext: encrypt(keys, text, id), createdAt: at },
  };
}

export function openPayload(keys: Keys, row: { id: string; ciphertext: Uint8Array }): unknown {
  return JSON.parse(decrypt(keys, row.ciphertext, row.id));
}

export async function storePayload(tx: Tx, content: unknown, scope: PayloadScope): Promise<PayloadRef> {
  const { ref, row } = sealPayload(tx.platform.keys, content, scope, tx.now);
  await tx.db.payload.create({ data: row });
  return ref;
}

/** Decrypted content by payload id. Erased payloads are absent. The caller checks who may read. */
export async function readPayloads(db: Db, keys: Keys, ids: string[]): Promise<Map<string, unknown>> {
  if (ids.length === 0) return new Map();
  const rows = await db.$queryRaw<{ id: string; ciphertext: Uint8Array }[]>`
    SELECT id, ciphertext FROM "Payload" WHERE id = ANY(${ids}::uuid[])`;
  return new Map(rows.map((row) => [row.id, openPayload(keys, row)]));
}

const entryOf = lookup(
  async ({ db, keys }, ids) => [...(await readPayloads(db, keys, ids))],
  ([id]) => id,
);

/** One `readPayloads` for all the requests that ask at the same moment. Not for use inside a transaction. */
export async function lookUpPayloads(platform: Platform, ids: string[]): Promise<Map<string, unknown>> {
  const entries = await Promise.all(ids.map((id) => entryOf(platform, id)));
  return new Map(entries.filter((entry) => entry !== undefined));
}

/** One payload, or null when it has been erased. */
export async function readPayload<T>(
  db: Db,
  keys: Keys,
  id: string,
  schema: z.ZodType<T>,
): Promise<T | null> {
  const content = (await readPayloads(db, keys, [id])).get(id);
  return content === undefined ? null : schema.parse(content);
}
