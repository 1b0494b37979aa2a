import { open, type FileHandle } from 'node:fs/promises';
import { Readable, pipeline } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { jsonObjectSchema } from '../../domain/json';
import { keyFileSchema } from '../../platform/crypto/keys';
import { StartupError } from '../../platform/startup-error';
import { LockFault, lock, unlock, type Secret } from './lock';

// docs/backup.md describes this format. A change to it needs a new number.

const FORMAT = 1;
const FIRST_LINE = `signalbox backup ${FORMAT}\n`;
const LINE_FEED = 10;
const OPENS_ROW = '['.charCodeAt(0);

const sectionSchema = z.discriminatedUnion('is', [
  z.object({
    is: z.literal('header'),
    takenAt: z.iso.datetime(),
    migrations: z.array(z.string()),
    versions: z.array(z.string()),
    keys: keyFileSchema,
  }),
  /** Its rows follow, a line each: an array of PostgreSQL's text for each column, or null. */
  z.object({ is: z.literal('table'), name: z.string(), columns: z.array(z.string()) }),
  z.object({ is: z.literal('sequence'), name: z.string(), value: z.string() }),
  z.object({ is: z.literal('job'), row: jsonObjectSchema }),
]);
type Section = z.infer<typeof sectionSchema>;
export type Header = Extract<Section, { is: 'header' }>;

/** Rows stay the text that the database gave, so no value passes through a JavaScript number or date. */
export type Part = Section | { is: 'rows'; rows: string[] };

/** A file, and the way to the passphrase that opens it, which is asked for once the file is known to be a backup. */
export interface Backup {
  path: string;
  secret: () => Promise<string>;
}

export async function* encodeBackup(parts: AsyncIterable<Part>, secret: Secret): AsyncIterable<Uint8Array> {
  async function* lines(): AsyncIterable<string> {
    for await (const part of parts)
      yield `${part.is === 'rows' ? part.rows.join('\n') : JSON.stringify(part)}\n`;
  }
  yield Buffer.from(FIRST_LINE);
  // An error destroys the last stream, which is where it surfaces.
  const gzip = createGzip({ level: 3, chunkSize: 1 << 16 });
  yield* lock(
    pipeline(Readable.from(lines(), { objectMode: false }), gzip, () => {}),
    secret,
  );
}

const refusal = (path: string, cause: string): StartupError => new StartupError(`${path} ${cause}`);
const cutShort = (path: string): StartupError =>
  refusal(path, 'is cut short: the end of the backup is missing. Copy it again, or use another.');
const altered = (path: string, sign: string): StartupError =>
  refusal(path, `has been altered or damaged since it was written: ${sign}.`);

const unreadable =
  (path: string) =>
  ({ code }: NodeJS.ErrnoException): never => {
    throw refusal(path, code === 'ENOENT' ? 'does not exist.' : `cannot be read as a file (${code}).`);
  };

async function checkFirstLine(path: string, file: FileHandle): Promise<void> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(64), 0, 64, 0).catch(unreadable(path));
  const start = buffer.toString('latin1', 0, bytesRead);
  if (start.startsWith(FIRST_LINE)) return;
  if (FIRST_LINE.startsWith(start)) throw bytesRead ? cutShort(path) : refusal(path, 'is empty.');
  const format = Number(/^signalbox backup (\d+)/.exec(start)?.[1]);
  if (format === FORMAT) throw altered(path, 'it was copied as text, which changed its line ends');
  if (format > FORMAT)
    throw refusal(path, `is in format ${format}, from a newer Signalbox. Upgrade this one to read it.`);
  throw refusal(path, 'is not a Signalbox backup.');
}

/** The whole lines of each chunk, with their line feeds. */
async function* linesIn({ path, secret }: Backup): AsyncIterable<Buffer[]> {
  const file = await open(path).catch(unreadable(path));
  let begun: Buffer[] = [];
  try {
    await checkFirstLine(path, file);
    const zipped = Readable.from(unlock(file, FIRST_LINE.length, await secret()), { objectMode: false });
    const chunks: AsyncIterable<Buffer> = pipeline(zipped, createGunzip({ chunkSize: 1 << 18 }), () => {});
    for await (let chunk of chunks) {
      const lines: Buffer[] = [];
      for (let end; (end = chunk.indexOf(LINE_FEED) + 1); chunk = chunk.subarray(end)) {
        lines.push(Buffer.concat([...begun, chunk.subarray(0, end)]));
        begun = [];
      }
      begun.push(chunk);
      yield lines;
    }
  } catch (error) {
    if (!(error instanceof LockFault)) throw error;
    if (error.is === 'cut_short') throw cutShort(path);
    if (error.is === 'altered') throw altered(path, 'it does not pass its own check');
    throw refusal(path, 'does not open with that passphrase or key.');
  } finally {
    await file.close();
  }
}

function sectionOf(line: Buffer): Section | undefined {
  try {
    return sectionSchema.parse(JSON.parse(line.toString()));
  } catch {
    return undefined;
  }
}

/** Streams a backup. Only when this finishes without throwing was it whole. */
export async function* decodeBackup(backup: Backup): AsyncIterable<Part> {
  let number = 0;
  for await (const lines of linesIn(backup)) {
    const rows: string[] = [];
    for (const line of lines) {
      number += 1;
      const section = line[0] === OPENS_ROW ? null : sectionOf(line);
      if (section === undefined || (number === 1) !== (section?.is === 'header'))
        throw altered(backup.path, `line ${number} cannot be read`);
      if (section && rows.length > 0) yield { is: 'rows', rows: rows.splice(0) };
      if (section) yield section;
      else rows.push(line.toString());
    }
    if (rows.length > 0) yield { is: 'rows', rows };
  }
}

export interface Summary {
  takenAt: string;
  tables: number;
  rows: number;
}

export function tally(summary: Summary, part: Part): void {
  if (part.is === 'header') summary.takenAt = part.takenAt;
  if (part.is === 'table') summary.tables += 1;
  if (part.is === 'rows') summary.rows += part.rows.length;
}

/** Reads a backup to its end, and changes nothing. */
export async function checkBackup(backup: Backup): Promise<{ header: Header; summary: Summary }> {
  const summary = { takenAt: '', tables: 0, rows: 0 };
  let header: Header | undefined;
  for await (const part of decodeBackup(backup)) {
    if (part.is === 'header') header = part;
    tally(summary, part);
  }
  if (!header) throw cutShort(backup.path);
  return { header, summary };
}
