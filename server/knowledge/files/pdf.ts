import { extractText, getDocumentProxy, getMeta, inspectPages } from 'unpdf';
import { supplyPdfGlobals } from './pdf-globals';
import { FileProblem, demandShort } from './problem';

const MAX_PAGES = 2000;
/** A scanner's stamp or a page number is not the page's text. */
const FEW_CHARACTERS = 60;
const MOSTLY_IMAGE = 0.5;

interface Pdf {
  pages: string[];
  title: string;
  warning?: string;
}

async function extract(bytes: Uint8Array): Promise<Pdf> {
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
  if (pdf.numPages > MAX_PAGES)
    throw new FileProblem(
      'too_large',
      `The PDF has ${pdf.numPages} pages, and the limit is ${MAX_PAGES}. Split it into parts.`,
    );
  const { text } = await extractText(pdf);
  const whole = text.join('');
  demandShort(whole.length);
  const sparse = text.flatMap((page, index) =>
    page.replace(/\s/g, '').length < FEW_CHARACTERS ? index + 1 : [],
  );
  const inspected = sparse.length > 0 ? (await inspectPages(pdf, { pages: sparse })).pages : [];
  const scanned = sparse.filter((_, index) => (inspected[index]?.imageCoverage ?? 0) > MOSTLY_IMAGE);
  const pages = text.map((page, index) => (scanned.includes(index + 1) ? '' : page));
  if (!pages.join('').trim() && inspected.some(({ imageCount }) => imageCount > 0))
    throw new FileProblem(
      'scanned',
      'The PDF is a scan: its pages are images with no text. Run text recognition (OCR) on it first.',
    );
  if (whole.replace(/[^\p{Co}\ufffd\0-\b]/gu, '').length > whole.length / 3)
    throw new FileProblem(
      'unreadable',
      'The PDF’s fonts do not say which letters they draw. Export it again, or run text recognition (OCR) on it.',
    );
  const title: unknown = (await getMeta(pdf)).info.Title;
  const listed = `${scanned.slice(0, 10).join(', ')}${scanned.length > 10 ? ` and ${scanned.length - 10} more` : ''}`;
  return {
    pages: pages.map((page) => page.replace(/(\p{Ll})-\n(\p{Ll})/gu, '$1-$2')),
    // Printing from a word processor leaves the name of its file here.
    title: typeof title === 'string' && !/\.\w{3,4}$|^untitled/i.test(title) ? title : '',
    warning: scanned.length > 0 ? `Scanned pages have no text and were left out: ${listed}.` : undefined,
  };
}

export function readPdf(bytes: Uint8Array): Promise<Pdf> {
  supplyPdfGlobals();
  return extract(bytes).catch((error: Error) => {
    if (error.name === 'PasswordException')
      throw new FileProblem('unreadable', 'The PDF is protected by a password. Save a copy without one.');
    // These are the library's words for a fault in the file. Any other fault is ours.
    if (/Exception$|^FormatError$/.test(error.name))
      throw new FileProblem('unreadable', 'The PDF is damaged or cut short. Export it again.');
    throw error;
  });
}
