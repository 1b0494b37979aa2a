import { createHash } from 'node:crypto';
import { constants, crc32, deflateRaw } from 'node:zlib';
import { promisify } from 'node:util';
import { Zip, type ZipInputFile } from 'fflate';

const deflate = promisify(deflateRaw);
/** Sizes in a zip have 32 bits. */
const MAX_FILE_BYTES = 2 ** 32 - 1;
const DEFLATED = 8;

export interface ArchivedFile {
  write(text: string): Promise<void>;
  end(): Promise<{ sha256: string; bytes: number }>;
}

export interface Archive {
  /** Files may be written side by side. All but the earliest unfinished one wait, packed, in memory. */
  add(name: string): ArchivedFile;
  /** The bytes of the zip that are ready. */
  take(): Uint8Array[];
  end(): void;
}

/** fflate lays the zip out. Node's zlib does the packing, because it works off the event loop. */
export function createArchive(): Archive {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk);
  });

  function add(filename: string): ArchivedFile {
    const entry: ZipInputFile = { filename, compression: DEFLATED, size: 0, crc: 0 };
    const hash = createHash('sha256');
    zip.add(entry);
    async function pack(text: string, last: boolean): Promise<void> {
      const bytes = Buffer.from(text);
      hash.update(bytes);
      entry.crc = crc32(bytes, entry.crc);
      entry.size += bytes.length;
      if (entry.size > MAX_FILE_BYTES) throw new Error(`${filename} is too large for a zip.`);
      // Pieces that each end on a flush make one valid stream when laid end to end.
      const finishFlush = last ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
      const packed = await deflate(bytes, {
        level: constants.Z_BEST_SPEED,
        chunkSize: 256 * 1024,
        finishFlush,
      });
      entry.ondata?.(null, new Uint8Array(packed), last);
    }
    return {
      write: async (text) => void (text && (await pack(text, false))),
      end: () => pack('', true).then(() => ({ sha256: hash.digest('hex'), bytes: entry.size })),
    };
  }
  return { add, take: () => ready.splice(0), end: () => zip.end() };
}
