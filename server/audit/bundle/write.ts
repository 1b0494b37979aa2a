import { setImmediate } from 'node:timers/promises';
import type { Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { runStream } from '../../domain/event';
import { BUNDLE_FORMAT, FILES, manifestText, type Manifest, type Period } from '../../domain/evidence/bundle';
import type { Checkpoint } from '../../domain/evidence/log';
import { sha256 } from '../../evidence/digest';
import { readEpochs } from '../../evidence/log/epochs';
import { signText } from '../../evidence/signing-key';
import { toCsv } from '../../platform/csv';
import type { Db } from '../../platform/database';
import { VERSION } from '../../platform/version';
import { retiredStream } from '../retention/retire';
import { RUN_HEADINGS, runCells, runRows, type RunRow } from '../rows';
import { directoryOf, payloadIdsOf, readEvent, recordOf, streamsOf, type Recorded } from '../story/record';
import { storyOf } from '../story/story';
import { createArchive, type ArchivedFile } from './archive';
import { exportContent } from './content';
import { proofLines, stretchOf } from './proofs';
import { MAX_STORIES, reportEnd, reportStart, reportStory } from './report';
import { actorsIn, sealedStreams, type SealedStream } from './streams';

export interface Order {
  checkpoint: Checkpoint;
  filter: Manifest['filter'];
  period: Period | null;
  /** The ids of the runs, and then the names of any other streams, a page at a time. */
  runs: AsyncIterable<string[]> | string[][];
  otherStreams: AsyncIterable<string[]> | string[][];
  runCount: number;
  withheldRuns: number;
  withContent: boolean;
  /** Sizes of the log that the bundle proves consistency from. */
  cuts: number[];
  onProgress(runsDone: number): Promise<void>;
}

interface Writing {
  caller: Caller;
  files: Record<'events' | 'runs' | 'report', ArchivedFile> & { payloads: ArchivedFile | null };
  counts: Manifest['counts'];
  openRuns: string[];
  leaves: number[];
  actors: Set<string>;
  /** What may come up again: a case's stream, its payloads, and the retirement of a run that a hold brought back. */
  written: Set<string>;
}

async function writeStreams(writing: Writing, streams: SealedStream[]): Promise<void> {
  const { files, counts, leaves, actors, written } = writing;
  const fresh = streams.filter(({ stream }) => !written.has(stream));
  for (const one of fresh) {
    if (/^(case|retired):/.test(one.stream)) written.add(one.stream);
    counts.streams += 1;
    counts.events += one.count;
    for (const leaf of one.leaves) leaves.push(leaf);
    for (const id of actorsIn(one.text)) actors.add(id);
  }
  await files.events.write(fresh.map(({ text }) => text).join(''));
}

function eventsOf({ text }: SealedStream): Recorded[] {
  return text.split('\n').flatMap((line) => {
    try {
      return readEvent(JSON.parse(line));
    } catch {
      // A line that was tampered with is still exported, for the verifier to name. It only has no story.
      return [];
    }
  });
}

async function writeContent(
  writing: Writing,
  runIds: string[],
  events: Recorded[],
): Promise<Map<string, unknown>> {
  const { caller, files, counts, written } = writing;
  if (!files.payloads) return new Map();
  const ids = payloadIdsOf(events).filter((id) => !written.has(id));
  for (const id of ids) written.add(id);
  const onRecord = new Set(events.flatMap(({ facts }) => facts.payloadIds ?? []));
  const related = [...new Set([...runIds, ...events.flatMap(({ runId }) => runId ?? [])])];
  const { lines, values } = await exportContent(caller.platform, { ids, runIds: related, onRecord });
  counts.payloads += values.size;
  await files.payloads.write(lines);
  return values;
}

interface Page {
  /** As they stood at the checkpoint, whatever has become of them since. */
  rows: RunRow[];
  streams: SealedStream[];
  partsOf(runId: string): string[];
}

async function readPage(db: Db, ids: string[], size: number): Promise<Page> {
  const parts = await streamsOf(db, ids);
  const partsOf = (id: string): string[] =>
    parts.flatMap(({ runId, stream }) => (runId === id ? stream : []));
  const streams = await sealedStreams(
    db,
    [...new Set(ids.flatMap((id) => [runStream(id), ...partsOf(id)]))],
    size,
  );
  const ended = new Map(streams.map((one) => [one.stream, one.ended]));
  const rows = (
    await runRows(
      db,
      ids.filter((id) => ended.has(runStream(id))),
    )
  ).map((row): RunRow =>
    row.endedAt && !ended.get(runStream(row.id))
      ? { ...row, status: 'running', reason: null, endedAt: null }
      : row,
  );
  return { rows, streams, partsOf };
}

/** The database reads each page while the one before it is being packed. */
async function* readAhead(db: Db, { runs, checkpoint }: Order): AsyncIterable<Page> {
  let earlier: Page | undefined;
  for await (const ids of runs) {
    const reading = readPage(db, ids, checkpoint.size);
    // A client that hangs up leaves this unawaited.
    reading.catch(() => {});
    if (earlier) yield earlier;
    earlier = await reading;
  }
  if (earlier) yield earlier;
}

async function writeRuns(writing: Writing, { rows, streams, partsOf }: Page): Promise<void> {
  const { caller, files, counts, openRuns } = writing;
  const { platform } = caller;
  await writeStreams(writing, streams);
  openRuns.push(...rows.flatMap(({ id, endedAt }) => (endedAt ? [] : id)));
  await files.runs.write(toCsv(rows.map(runCells), { continues: true }));
  const told = rows.slice(0, Math.max(0, MAX_STORIES - counts.runs));
  counts.runs += rows.length;
  if (told.length === 0 && !files.payloads) return;

  const events = new Map(streams.map((one) => [one.stream, eventsOf(one)]));
  const all = [...events.values()].flat();
  const content = await writeContent(
    writing,
    rows.map(({ id }) => id),
    all,
  );
  const directory = await directoryOf(platform, all);
  const stories: string[] = [];
  for (const row of told) {
    const own = partsOf(row.id).flatMap((stream) => events.get(stream) ?? []);
    stories.push(reportStory(storyOf(row, recordOf(row.id, own), directory, content)));
    // A page of stories would otherwise hold up the runs that this process drives.
    await setImmediate();
  }
  await files.report.write(stories.join(''));
}

/** Streams a bundle. It holds two pages of events at most, and goes no faster than the client reads. */
export async function* writeBundle(caller: Caller, order: Order): AsyncIterable<Uint8Array> {
  const { platform, principal } = caller;
  const { db, keys } = platform;
  const { checkpoint, filter, period, cuts, withContent, withheldRuns } = order;
  const epochs = await readEpochs(db);
  const archive = createArchive();
  const exportedAt = new Date().toISOString();
  const files = {
    events: archive.add(FILES.events),
    runs: archive.add(FILES.runs),
    report: archive.add(FILES.report),
    payloads: withContent ? archive.add(FILES.payloads) : null,
  };
  const counts = { runs: 0, streams: 0, events: 0, payloads: 0 };
  const writing: Writing = {
    caller,
    files,
    counts,
    openRuns: [],
    leaves: [],
    actors: new Set([principal.id]),
    written: new Set(),
  };
  const { openRuns, leaves, actors } = writing;

  await files.runs.write(toCsv([RUN_HEADINGS]));
  await files.report.write(
    reportStart({
      exportedBy: principal.name,
      exportedAt,
      filter,
      checkpoint,
      runs: order.runCount,
      withContent,
    }),
  );
  for await (const page of readAhead(db, order)) {
    await writeRuns(writing, page);
    await order.onProgress(counts.runs);
    yield* archive.take();
  }
  let retired = 0;
  for await (const names of order.otherStreams) {
    retired += names.filter(
      (name) => name.startsWith(retiredStream('')) && !writing.written.has(name),
    ).length;
    const streams = await sealedStreams(db, names, checkpoint.size);
    await writeStreams(writing, streams);
    if (withContent) await writeContent(writing, [], streams.flatMap(eventsOf));
    yield* archive.take();
  }
  await files.report.write(reportEnd({ ...counts, open: openRuns.length, retired, period, epochs }));
  const digests: Manifest['files'] = {};
  for (const name of ['events', 'runs', 'report', 'payloads'] as const) {
    const file = files[name];
    if (file) digests[FILES[name]] = await file.end();
  }

  const proofs = archive.add(FILES.proofs);
  const stretch = period && (await stretchOf(db, period, checkpoint.size, openRuns.length > 0));
  for await (const lines of proofLines(db, { size: checkpoint.size, leaves, stretch, cuts })) {
    await proofs.write(lines);
    yield* archive.take();
  }
  digests[FILES.proofs] = await proofs.end();

  const manifest: Manifest = {
    format: BUNDLE_FORMAT,
    producer: `signalbox ${VERSION}`,
    exportedAt,
    exportedBy: principal.id,
    filter,
    period,
    checkpoint,
    epochs,
    counts,
    openRuns,
    withheldRuns,
    files: digests,
    actors: Object.fromEntries(await principalNames(db, [...actors])),
  };
  const text = `${JSON.stringify(manifest, null, 2)}\n`;
  const signature = `${JSON.stringify(signText(keys, manifestText(sha256(text))))}\n`;
  for (const [name, content] of [
    [FILES.manifest, text],
    [FILES.signature, signature],
  ] as const) {
    const file = archive.add(name);
    await file.write(content);
    await file.end();
  }
  archive.end();
  yield* archive.take();
}
