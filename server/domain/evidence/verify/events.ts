import { z } from 'zod';
import { DAY_MS } from '../../durations';
import { eventRefSchema, payloadRefSchema, type EventRef } from '../../event';
import { ERASED_EVENT, FILES, RETIRED_EVENT } from '../bundle';
import { hashOf } from '../hash';
import { lineOf, span, type Flag } from './findings';
import { eachLine, jsonOf } from './source';

const HASH_LENGTH = 64;
/** A gap is filled with this, so that every later event keeps its place. */
export const NO_HASH = '-'.repeat(HASH_LENGTH);
const MAX_GAP = 10_000;

/** The fields that checking reads. The hash covers the whole line. */
const lineSchema = z.object({
  stream: z.string(),
  seq: z.int().min(1),
  prev: z.string().nullable(),
  type: z.string(),
  at: z.string(),
});
const detailSchema = z.object({
  parents: z.array(eventRefSchema),
  payloads: z.record(z.string(), payloadRefSchema),
  data: z.object({ teamId: z.string().nullish().catch(null), payloadIds: z.array(z.string()).optional() }),
});

const retiredSchema = z.object({
  runId: z.string(),
  at: z.iso.datetime(),
  data: z.object({ days: z.int().min(1) }),
});

export interface Stream {
  name: string;
  firstLine: number;
  length: number;
  /** Every event's hash, end to end: a million of them as separate strings would take twice the memory. */
  hashes: string;
  opened: string;
  team: string | null;
  ended: boolean;
  /** The last event that a leaf of the log vouches for. */
  sealedTo: number;
}

export interface Events {
  count: number;
  streams: Map<string, Stream>;
  /** The digest of each payload that an event names. Kept only when the bundle has content. */
  digests: Map<string, string>;
  erased: Set<string>;
  erasedCount: number;
  /** By the stream of a retired run: the latest time at which it can have begun. */
  retired: Map<string, number>;
}

export const isRun = (stream: string): boolean => /^run:[0-9a-f-]{36}$/.test(stream);

export const hashAt = ({ hashes }: Stream, seq: number): string =>
  hashes.slice((seq - 1) * HASH_LENGTH, seq * HASH_LENGTH);

export async function checkEvents(
  chunks: AsyncIterable<Uint8Array>,
  withContent: boolean,
  flag: Flag,
): Promise<Events> {
  const events: Events = {
    count: 0,
    streams: new Map(),
    digests: new Map(),
    erased: new Set(),
    erasedCount: 0,
    retired: new Map(),
  };
  const decisions: (EventRef & { place: string })[] = [];
  let stream: Stream | undefined;
  let hashes: string[] = [];
  const close = (): void =>
    void (stream && Object.assign(stream, { length: hashes.length, hashes: hashes.join('') }));

  function open({ stream: name, at }: z.infer<typeof lineSchema>, firstLine: number): Stream {
    close();
    const known = events.streams.get(name);
    if (known) flag('altered', lineOf(FILES.events, firstLine), `The events of ${name} are not together.`);
    hashes = known?.hashes.match(/.{64}/g) ?? [];
    const fresh = {
      name,
      firstLine,
      length: 0,
      hashes: '',
      opened: at,
      team: null,
      ended: false,
      sealedTo: 0,
    };
    events.streams.set(name, known ?? fresh);
    return known ?? fresh;
  }

  function link({ stream: name, seq, prev }: z.infer<typeof lineSchema>, hash: string, number: number): void {
    const place = lineOf(FILES.events, number);
    if (seq <= hashes.length) {
      if (hashes[seq - 1] === NO_HASH) hashes[seq - 1] = hash;
      return flag('altered', place, `Event ${seq} of ${name} is out of order, or there twice.`);
    }
    if (seq > hashes.length + 1) {
      flag('missing', place, `${span(hashes.length + 1, seq - 1)} missing from ${name} before this line.`);
      if (seq - hashes.length > MAX_GAP) return;
      while (hashes.length < seq - 1) hashes.push(NO_HASH);
    } else if (prev !== (hashes.at(-1) ?? null)) {
      const before = lineOf(FILES.events, seq === 1 ? number : number - 1);
      flag('altered', before, `Event ${Math.max(1, seq - 1)} of ${name} does not chain to the next.`);
    }
    hashes.push(hash);
  }

  await eachLine(chunks, (line, number) => {
    const json = jsonOf(line);
    const event = lineSchema.safeParse(json).data;
    const detail = detailSchema.safeParse(json).data;
    if (!event || !detail) return flag('altered', lineOf(FILES.events, number), 'This is not an event.');
    events.count += 1;
    if (event.stream !== stream?.name) stream = open(event, number);
    link(event, hashOf(line), number);

    if (event.seq === 1) stream.team = detail.data.teamId ?? null;
    if (event.type === 'run.ended') stream.ended = true;
    const retired = event.type === RETIRED_EVENT ? retiredSchema.safeParse(json).data : undefined;
    if (retired)
      events.retired.set(`run:${retired.runId}`, Date.parse(retired.at) - retired.data.days * DAY_MS);
    // A run's first event may follow from another run's review, which need not be in the bundle.
    for (const parent of event.seq > 1 ? detail.parents : []) {
      if (parent.stream.startsWith('review:'))
        decisions.push({ ...parent, place: lineOf(FILES.events, number) });
    }
    const erased = (event.type === ERASED_EVENT && detail.data.payloadIds) || [];
    events.erasedCount += erased.length;
    if (!withContent) return;
    for (const id of erased) events.erased.add(id);
    for (const { id, digest } of Object.values(detail.payloads)) events.digests.set(id, digest);
  });
  close();

  for (const { stream: name, seq, place } of decisions) {
    if ((events.streams.get(name)?.length ?? 0) < seq)
      flag('missing', place, `The decision that this follows from, event ${seq} of ${name}, is missing.`);
  }
  return events;
}
