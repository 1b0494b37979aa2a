import { strToU8, zipSync } from 'fflate';
import type { Caller } from '../access/caller';
import { principalNames } from '../access/principals';
import type { Download } from '../domain/download';
import { Refusal } from '../domain/errors';
import { eventBodySchema } from '../domain/event';
import { can } from '../domain/roles';
import { sha256 } from '../evidence/digest';
import { VERSION } from '../platform/version';
import { findRun, isSealed } from '../runs/find';

const BUNDLE_FORMAT = 1;

interface Line {
  stream: string;
  seq: number;
  hash: string;
  text: string;
}

/** A run's events as a zip. Each stream that touches the run is whole, so that its chain can be checked. */
export async function exportRun(caller: Caller, id: string): Promise<Download> {
  const { principal, platform } = caller;
  const { db } = platform;
  const run = await findRun(caller, id);
  if (run.principalId !== principal.id && !can(principal, 'evidence.export')) {
    throw new Refusal('forbidden', 'Only the requester or an auditor may export a run.');
  }
  if (await isSealed(db, principal, run)) {
    throw new Refusal('conflict', 'This run waits for a review that you could decide. Export it afterwards.');
  }
  const lines = await db.$queryRaw<Line[]>`
    SELECT stream, seq, hash, body::text AS text FROM "Event"
    WHERE stream IN (SELECT stream FROM "Event" WHERE "runId" = ${id}::uuid)
    ORDER BY stream DESC, seq`;
  const events = strToU8(lines.map(({ text }) => `${text}\n`).join(''));
  const actors = lines.map(({ text }) => eventBodySchema.parse(JSON.parse(text)).actor.id);
  const manifest = {
    format: BUNDLE_FORMAT,
    producer: `signalbox ${VERSION}`,
    exportedAt: new Date().toISOString(),
    exportedBy: principal.id,
    runIds: [id],
    eventCount: lines.length,
    streams: [
      ...new Map(
        lines.map(({ stream, seq, hash }) => [stream, { stream, length: seq, head: hash }]),
      ).values(),
    ],
    files: { 'events.jsonl': { sha256: sha256(events), bytes: events.length } },
    actors: Object.fromEntries(await principalNames(db, [principal.id, ...actors])),
  };
  const body = zipSync({
    'manifest.json': strToU8(`${JSON.stringify(manifest, null, 2)}\n`),
    'events.jsonl': events,
  });
  return { fileName: `run-${id}.zip`, body };
}
