import { Inflate } from 'fflate';
import { Unreadable, type BundleSource } from './source';

/** A file that can be read in slices, such as a browser's `File`. */
export interface Slices {
  size: number;
  slice(start: number, end: number): Promise<Uint8Array>;
}

interface Entry {
  name: string;
  method: number;
  size: number;
  offset: number;
}

const END_RECORD = 0x06054b50;
const END_BYTES = 22;
const CENTRAL_RECORD = 0x02014b50;
const CENTRAL_BYTES = 46;
const LOCAL_BYTES = 30;
const [STORED, DEFLATED] = [0, 8];
const READ_BYTES = 1024 * 1024;
/** Deflate packs a thousand to one at most, so this bounds what one step can unpack. */
const STEP_BYTES = 16 * 1024;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const damaged = (): Unreadable => new Unreadable('It is not a zip file, or it was cut short.');

/** Reads the central directory, as an unzip tool does, so that what is checked is what a person opens. */
async function entriesOf(file: Slices): Promise<Entry[]> {
  const tail = viewOf(await file.slice(Math.max(0, file.size - END_BYTES - 0xffff), file.size));
  let end = tail.byteLength - END_BYTES;
  while (end >= 0 && tail.getUint32(end, true) !== END_RECORD) end -= 1;
  if (end < 0) throw damaged();
  const [length, start] = [tail.getUint32(end + 12, true), tail.getUint32(end + 16, true)];
  if (start + length > file.size || length > READ_BYTES) throw damaged();

  const directory = await file.slice(start, start + length);
  const view = viewOf(directory);
  const entries: Entry[] = [];
  for (let at = 0; at < length;) {
    if (at + CENTRAL_BYTES > length || view.getUint32(at, true) !== CENTRAL_RECORD) throw damaged();
    const nameEnd = at + CENTRAL_BYTES + view.getUint16(at + 28, true);
    entries.push({
      name: new TextDecoder().decode(directory.subarray(at + CENTRAL_BYTES, nameEnd)).replaceAll('\\', '/'),
      method: view.getUint16(at + 10, true),
      size: view.getUint32(at + 20, true),
      offset: view.getUint32(at + 42, true),
    });
    at = nameEnd + view.getUint16(at + 30, true) + view.getUint16(at + 32, true);
  }
  return entries.filter(({ name }) => !name.endsWith('/'));
}

async function* contentOf(file: Slices, { method, size, offset }: Entry): AsyncIterable<Uint8Array> {
  if (method !== STORED && method !== DEFLATED) throw new Unreadable('It is not packed with deflate.');
  if (offset + LOCAL_BYTES + size > file.size) throw damaged();
  const header = viewOf(await file.slice(offset, offset + LOCAL_BYTES));
  const start = offset + LOCAL_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
  const unpacked: Uint8Array[] = [];
  const inflate = new Inflate((chunk) => unpacked.push(chunk));

  for (let at = 0; at < size; at += READ_BYTES) {
    const packed = await file.slice(start + at, start + Math.min(size, at + READ_BYTES));
    if (method === STORED) yield packed;
    for (let step = 0; method === DEFLATED && step < packed.length; step += STEP_BYTES) {
      try {
        inflate.push(packed.subarray(step, step + STEP_BYTES), at + step + STEP_BYTES >= size);
      } catch {
        throw new Unreadable('It cannot be unpacked.');
      }
      yield* unpacked.splice(0);
    }
  }
}

export async function openZip(file: Slices): Promise<BundleSource> {
  const entries = await entriesOf(file);
  return {
    names: entries.map(({ name }) => name),
    read(name) {
      const entry = entries.find((candidate) => candidate.name === name);
      if (!entry) throw new Unreadable(`There is no ${name} in it.`);
      return contentOf(file, entry);
    },
  };
}
