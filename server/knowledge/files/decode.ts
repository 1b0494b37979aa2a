import { stripVTControlCharacters } from 'node:util';
import { FileProblem } from './problem';

function decodeAs(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    // Unless it streams, Node takes Windows-1252 for Latin-1, and loses curly quotes and the euro sign.
    const decoder = new TextDecoder(encoding, { fatal: true });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

/** The text of a file, with a warning when its encoding had to be assumed. */
export function decode(bytes: Uint8Array): { text: string; warning?: string } {
  const head = Buffer.from(bytes.subarray(0, 4096)).toString('latin1');
  const marked = head.startsWith('\xff\xfe')
    ? 'utf-16le'
    : head.startsWith('\xfe\xff')
      ? 'utf-16be'
      : 'utf-8';
  const declared = /<meta[^>]{0,200}charset=["']?([\w-]+)/i.exec(head)?.[1];
  const known = decodeAs(marked, bytes) ?? (declared && decodeAs(declared, bytes));
  const text = known ?? (marked === 'utf-8' ? decodeAs('windows-1252', bytes) : undefined);
  if (text === undefined || text.includes('\0'))
    throw new FileProblem(
      'unreadable',
      'The file is binary, or text in an unknown encoding. Save it as UTF-8.',
    );
  if (known !== undefined) return { text };
  return { text, warning: 'It is not UTF-8, and was read as Windows-1252. Check its accented letters.' };
}

/** One spelling for line ends, spaces and ligatures, so that the same words saved two ways are the same text. */
export function tidy(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\f\v\u0085\u2028\u2029]/g, '\n')
    .replace(/[\ufb00-\ufb06\u00a0\u202f]/g, (letter) => letter.normalize('NFKC'))
    .replace(/[\u00ad\u200b\ufeff\p{Surrogate}]|[^\P{Cc}\n\t]/gu, '')
    .normalize('NFC')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
