/** The files of a bundle, wherever they lie. */
export interface BundleSource {
  names: string[];
  read(name: string): AsyncIterable<Uint8Array>;
}

/** What was given cannot be read at all, so there is nothing to judge. */
export class Unreadable extends Error {}

/** No line and no manifest comes near this. It bounds the memory that a bad file can take. */
const MAX_TEXT_BYTES = 64 * 1024 * 1024;
const NEWLINE = 10;

function joined(parts: Uint8Array[]): Uint8Array {
  if (parts.length === 1 && parts[0]) return parts[0];
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

export async function readWhole(chunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    if ((bytes += chunk.length) > MAX_TEXT_BYTES) throw new Unreadable('It is far too large.');
    parts.push(chunk);
  }
  return joined(parts);
}

/** Gives each line's exact bytes, without the line feed, and its number from 1. */
export async function eachLine(
  chunks: AsyncIterable<Uint8Array>,
  visit: (line: Uint8Array, number: number) => void,
): Promise<void> {
  let begun: Uint8Array[] = [];
  let number = 0;
  for await (const chunk of chunks) {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
      visit(joined([...begun, chunk.subarray(from, end)]), ++number);
      begun = [];
      from = end + 1;
    }
    if (from < chunk.length) begun.push(chunk.subarray(from));
    if (begun.reduce((sum, part) => sum + part.length, 0) > MAX_TEXT_BYTES)
      throw new Unreadable(`Line ${number + 1} is far too long.`);
  }
  if (begun.length > 0) visit(joined(begun), ++number);
}

const utf8 = new TextDecoder();

/** Undefined for what is not JSON. */
export function jsonOf(content: Uint8Array | string): unknown {
  try {
    return JSON.parse(typeof content === 'string' ? content : utf8.decode(content));
  } catch {
    return undefined;
  }
}

/** A file that a person saved: Windows PowerShell writes UTF-16, and Notepad a byte order mark. */
export function savedText(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
}
