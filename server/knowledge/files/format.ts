import type { DocumentFormat } from '../../domain/knowledge';
import { FileProblem } from './problem';

const SAVE_AS = 'Save it as PDF, HTML, Markdown or text.';

const BY_EXTENSION: Record<string, DocumentFormat> = {
  md: 'markdown',
  markdown: 'markdown',
  mdx: 'markdown',
  txt: 'text',
  text: 'text',
  html: 'html',
  htm: 'html',
  xhtml: 'html',
};

/** What people upload by mistake, by how it begins. */
const OTHERS: [string, string][] = [
  ['PK\x03\x04', `The file is an Office document or a zip archive, which cannot be read. ${SAVE_AS}`],
  ['\xd0\xcf\x11\xe0', `The file is an older Office document, which cannot be read. ${SAVE_AS}`],
  ['{\\rtf', `The file is rich text (RTF), which cannot be read. ${SAVE_AS}`],
  ['\x1f\x8b', 'The file is compressed with gzip. Unpack it first.'],
];
const IMAGE = /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP)/s;

export const extensionOf = (name: string): string => /\.([a-z]\w{0,7})$/i.exec(name)?.[1] ?? '';

/** The bytes are believed before the name, which people change. */
export function formatOf(name: string, bytes: Uint8Array): DocumentFormat {
  const head = Buffer.from(bytes.subarray(0, 1024)).toString('latin1');
  const extension = extensionOf(name).toLowerCase();
  if (head.startsWith('%PDF-') || (extension === 'pdf' && head.includes('%PDF-'))) return 'pdf';
  if (IMAGE.test(head))
    throw new FileProblem(
      'scanned',
      'The file is an image, with no text. Run text recognition (OCR) on it first.',
    );
  const other = OTHERS.find(([signature]) => head.startsWith(signature));
  if (other) throw new FileProblem('unreadable', other[1]);
  if (extension === 'pdf')
    throw new FileProblem(
      'unreadable',
      'The file is named as a PDF but is not one. It may be a failed download.',
    );
  if (/^\W*<(!doctype html|html)\b/i.test(head)) return 'html';
  const format = extension
    ? Object.entries(BY_EXTENSION).find(([known]) => known === extension)?.[1]
    : 'markdown';
  if (!format)
    throw new FileProblem('unreadable', `Files of the type .${extension} cannot be read. ${SAVE_AS}`);
  return format;
}
