import { rowSet } from '../platform/row-set';
import type { EventRow } from './append';
import type { PayloadRow } from './payloads';

export const EVENT_ROWS = rowSet<EventRow>({
  stream: ['text', (event) => event.stream],
  seq: ['int', (event) => event.seq],
  type: ['text', (event) => event.type],
  at: ['timestamptz', (event) => event.at],
  runId: ['uuid', (event) => event.runId],
  hash: ['text', (event) => event.hash],
  // A column of type json keeps its text as it was written.
  body: ['json', (event) => event.body],
});

export const PAYLOAD_ROWS = rowSet<PayloadRow>({
  id: ['uuid', (payload) => payload.id],
  ciphertext: ['bytea', (payload) => payload.ciphertext],
  salt: ['bytea', (payload) => payload.salt],
  retention: ['text', (payload) => payload.retention],
  caseId: ['uuid', (payload) => payload.caseId],
  runId: ['uuid', (payload) => payload.runId],
  subjects: ['text[]', ({ subjects }) => `{${JSON.stringify(subjects).slice(1, -1)}}`],
  createdAt: ['timestamptz', (payload) => payload.createdAt.toISOString()],
});
