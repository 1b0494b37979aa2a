import type { EventRow } from './append';
import type { PayloadRow } from './payloads';

// Rows travel as one JSON parameter for each table, so a statement is the same text whatever its size
// and can be prepared once.

export const insertEvents = (parameter: string, where = ''): string => `
  INSERT INTO "Event" (stream, seq, type, at, "runId", hash, body)
  SELECT stream, seq, type, at, "runId", hash, body::json
  FROM json_to_recordset(${parameter}::text::json)
    AS e(stream text, seq int, type text, at timestamptz, "runId" uuid, hash text, body text) ${where}`;

export const insertPayloads = (parameter: string, where = ''): string => `
  INSERT INTO "Payload" (id, ciphertext, salt, retention, "caseId", "runId", subjects, "createdAt")
  SELECT id, decode(ciphertext, 'base64'), decode(salt, 'base64'), retention, "caseId", "runId", subjects, "createdAt"
  FROM json_to_recordset(${parameter}::text::json)
    AS p(id uuid, ciphertext text, salt text, retention text, "caseId" uuid, "runId" uuid, subjects text[],
         "createdAt" timestamptz) ${where}`;

export const eventsParameter = (events: EventRow[]): string => JSON.stringify(events);

export function payloadsParameter(payloads: PayloadRow[]): string {
  return JSON.stringify(
    payloads.map((row) => ({
      ...row,
      ciphertext: row.ciphertext.toString('base64'),
      salt: row.salt.toString('base64'),
    })),
  );
}
