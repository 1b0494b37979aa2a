import { createReadStream, existsSync } from 'node:fs';
import { appendFile, mkdir, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import type { EventBody } from '../../domain/event';
import { epochOf } from '../../domain/evidence/epoch';
import { canonicalJson, sha256 } from '../../evidence/digest';
import { followEvents } from '../../evidence/follow';
import { readCheckpoint } from '../../evidence/log/tree';
import { decrypt, encrypt } from '../../platform/crypto/cipher';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import type { Tx } from '../../platform/transaction';
import { requestKeysOf } from '../../runs/lost-calls';
import { outsideOf } from '../integrity/outside';
import { entrySchema, type Entry, type Journalled } from './entry';
import { ERASURES } from './erasures';
import { KNOWLEDGE } from './knowledge';
import { REVOCATIONS } from './revocations';
import { keepSpend } from './spend';

// The journal trails the database by about a second. So it can show that something happened, and never that it did not.

const INTERVAL_MS = 1000;
const SPEND_INTERVAL_MS = 5000;
const TAIL_BYTES = 65_536;
const CONTEXT = 'journal 1';

export const ACTION = 'call.sent';

export const JOURNALLED: Record<string, Journalled> = {
  ...ERASURES,
  ...KNOWLEDGE,
  ...REVOCATIONS,
  [ACTION]: {
    what: 'Actions',
    keep: (_db, { data: { tier, skill, agentId, key, stepId, capabilityId } }) =>
      tier === 1 ? null : { tier, skill, agentId, key, stepId, capabilityId },
  },
};

/** Encrypted, because an entry can hold a password's hash, and because a forged one would be obeyed. */
const lineSchema = z.object({ at: z.string(), type: z.string(), sealed: z.base64() });

const folderOf = (platform: Platform): string => join(outsideOf(platform).folder, 'journal');

export async function writeJournal({ db, platform, now }: Tx, events: EventBody[]): Promise<void> {
  const lines: string[] = [];
  let epoch: number | undefined;
  const acting = events.flatMap(
    ({ type, data, runId }) => (type === ACTION && data.tier !== 1 && runId) || [],
  );
  const requestKeys = await requestKeysOf(db, acting);
  for (const event of events) {
    const { stream, seq, type, at, runId } = event;
    const kind = JOURNALLED[type];
    const data = kind?.keep ? await kind.keep(db, event) : event.data;
    if (!data) continue;
    epoch ??= epochOf(await readCheckpoint(db));
    const requestKey = type === ACTION ? requestKeys.get(runId ?? '') : undefined;
    const hash = sha256(canonicalJson(event));
    const entry: Entry = { stream, seq, type, at, runId, data, epoch, hash, requestKey };
    const sealed = encrypt(platform.keys, JSON.stringify(entry), CONTEXT).toString('base64');
    lines.push(JSON.stringify({ at, type, sealed }));
  }
  if (lines.length === 0) return;
  const folder = folderOf(platform);
  await mkdir(folder, { recursive: true });
  // The first line feed ends a line that a crash cut short.
  await appendFile(join(folder, `${now.toISOString().slice(0, 10)}.jsonl`), `\n${lines.join('\n')}\n`, {
    flush: true,
  });
}

/** The file is flushed before the cursor commits, so an entry may be written twice but is never skipped. */
export function keepJournal(platform: Platform): Promise<void> {
  return followEvents(platform, 'journal', Object.keys(JOURNALLED), writeJournal);
}

export function startJournal(platform: Platform): void {
  platform.closers.add(() => keepJournal(platform));
  platform.closers.add(() => keepSpend(platform));
  repeat(platform, 'journal of spend', SPEND_INTERVAL_MS, () => keepSpend(platform));
  repeat(platform, 'journal', INTERVAL_MS, () => keepJournal(platform));
}

function entryOf({ keys }: Platform, line: string): Entry | null {
  try {
    const { sealed } = lineSchema.parse(JSON.parse(line));
    return entrySchema.parse(JSON.parse(decrypt(keys, Buffer.from(sealed, 'base64'), CONTEXT)));
  } catch {
    return null;
  }
}

async function filesOf(platform: Platform): Promise<string[]> {
  const folder = folderOf(platform);
  const names = existsSync(folder) ? await readdir(folder) : [];
  return names.filter((name) => /^[\d-]{10}\.jsonl$/.test(name)).sort();
}

async function* entriesIn(platform: Platform, path: string, start = 0): AsyncIterable<Entry | null> {
  for await (const line of createInterface({ input: createReadStream(path, { start }) }))
    if (line.trim()) yield entryOf(platform, line);
}

/** What was written on a day or later, with null for a line that cannot be read. */
export async function* readJournal(platform: Platform, fromDay: string): AsyncIterable<Entry | null> {
  for (const name of await filesOf(platform))
    if (name >= fromDay) yield* entriesIn(platform, join(folderOf(platform), name));
}

/** The journal is written sooner than a checkpoint, so it exposes a snapshot that is only seconds old. */
export async function lastEntry(platform: Platform): Promise<Entry | null> {
  const name = (await filesOf(platform)).at(-1);
  if (!name) return null;
  const path = join(folderOf(platform), name);
  let last: Entry | null = null;
  for await (const entry of entriesIn(platform, path, Math.max(0, (await stat(path)).size - TAIL_BYTES)))
    last = entry ?? last;
  return last;
}
