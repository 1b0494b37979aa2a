import { ERASED_EVENT } from '../../domain/evidence/bundle';
import { decrypt } from '../../platform/crypto/cipher';
import type { Platform } from '../../platform/platform';
import { readEvent } from '../story/record';

const PAGE = 200;

export interface ExportedContent {
  lines: string;
  /** The same content, for the report. */
  values: Map<string, unknown>;
}

/**
 * Content with its salt, as the digests cover it. `onRecord` holds the erasures that the bundle's events
 * show. What is gone with no erasure at all gets no line, and so is reported as missing.
 */
export async function exportContent(
  { db, keys }: Platform,
  { ids, runIds, onRecord }: { ids: string[]; runIds: string[]; onRecord: Set<string> },
): Promise<ExportedContent> {
  const lines: object[] = [];
  const values = new Map<string, unknown>();
  for (let at = 0; at < ids.length; at += PAGE) {
    for (const { id, salt, ciphertext } of await db.payload.findMany({
      where: { id: { in: ids.slice(at, at + PAGE) } },
    })) {
      const text = decrypt(keys, ciphertext, id);
      lines.push({ id, salt: Buffer.from(salt).toString('hex'), text });
      values.set(id, JSON.parse(text));
    }
  }
  const gone = ids.filter((id) => !values.has(id) && !onRecord.has(id));
  if (gone.length > 0) {
    const erasures = await db.event.findMany({ where: { runId: { in: runIds }, type: ERASED_EVENT } });
    const erased = new Set(erasures.flatMap(({ body }) => readEvent(body).facts.payloadIds ?? []));
    lines.push(...gone.filter((id) => erased.has(id)).map((id) => ({ id, erasedSince: true })));
  }
  return { lines: lines.map((line) => `${JSON.stringify(line)}\n`).join(''), values };
}
