import type { EventRow } from './append';
import type { PayloadRow } from './payloads';

// Rows travel as one JSON parameter for each table, so a statement is the same text whatever its size
// and can be prepared once.

export const insertEvents = (parameter: string, where = ''): string => `
  INSERT INTO "Event" (stream, seq, type, at, "runId", hash, body)
  SELECT stream, seq, type, at, "runId", hash, body
  FROM json_to_recordset(${parameter}::text::json)
    AS e(stream text, seq int, type text, at timestamptz, "runId" uuid, hash text, body json) ${where}`;

export const insertPayloads = (parameter: string, where = ''): string => `
  INSERT INTO "Payload" (id, ciphertext, salt, retention, "caseId", "runId", subjects, "createdAt")
  SELECT id, decode(ciphertext, 'base64'), decode(salt, 'base64'), retention, "caseId", "runId", subjects, "createdAt"
  FROM json_to_recordset(${parameter}::text::json)
    AS p(id uuid, ciphertext text, salt text, retention text, "caseId" uuid, "runId" uuid, subjects text[],
         "createdAt" timestamptz) ${where}`;

/** A body goes in as it is, and a column of type json keeps its text. */
export function eventsParameter(events: EventRow[]): string {
  const rows = events.map(
    ({ stream, seq, type, at, runId, hash, body }) =>
      `${JSON.stringify({ stream, seq, type, at, runId, hash }).slice(0, -1)},"body":${body}}`,
  );
  return `[${rows.join()}]`;
}

export function payloadsParameter(payloads: PayloadRow[]): string {
  return JSON.stringify(
    payloads.map(({ id, ciphertext, salt, retention, caseId, runId, subjects, createdAt }) => ({
      id,
      ciphertext: ciphertext.toString('base64'),
      salt: salt.toString('base64'),
      retention,
      caseId,
      runId,
      subjects,
      createdAt: createdAt.toISOString(),
    })),
  );
}
