import type { DocumentFields, DocumentFormat } from '../../domain/knowledge';
import { weighPassage } from '../retrieval/terms';
import { decode, tidy } from './decode';
import { extensionOf, formatOf } from './format';
import { splitFrontMatter } from './front-matter';
import { cut, cutMarkdown, type Passage } from './passages';
import { FileProblem, demandShort } from './problem';

const MAX_PASSAGES = 10_000;

export interface IncomingFile {
  name: string;
  bytes: Uint8Array;
  /** For whatever the file does not say of itself. */
  defaults: DocumentFields;
  /** Said of this file alone, and so believed before its front matter. */
  fields: DocumentFields;
}

export interface ReadDocument {
  format: DocumentFormat;
  /** The file's name without its folder and extension. */
  stem: string;
  fields: DocumentFields & { title: string };
  text: string;
  passages: (Passage & { terms: number[]; weights: number[] })[];
  warning?: string;
}

type Extracted = Pick<ReadDocument, 'text' | 'warning'> & {
  passages: Passage[];
  title: string;
  fields?: DocumentFields;
};

/** The libraries are loaded only for a file that needs them. */
async function extract(format: DocumentFormat, bytes: Uint8Array): Promise<Extracted> {
  if (format === 'pdf') {
    const { pages, ...pdf } = await (await import('./pdf')).readPdf(bytes);
    const passages = pages.flatMap((page, index) => cut(tidy(page), `Page ${index + 1}`));
    return { ...pdf, passages, text: tidy(pages.join('\n\n')) };
  }
  const { text: source, warning } = decode(bytes);
  const page = format === 'html' ? (await import('./html')).readHtml(source) : undefined;
  demandShort((page?.text ?? source).length);
  const { fields, body: text } = page
    ? { fields: {}, body: tidy(page.text) }
    : splitFrontMatter(tidy(source));
  const { passages, title } =
    format === 'text'
      ? { passages: cut(text, null), title: '' }
      : cutMarkdown(text.replace(/<!--(?:(?!<!--).){0,10000}?-->/gs, ''));
  return { text, passages, fields, warning, title: title || (page?.title ?? '') };
}

/** All the slow work of an import. `termKey` is the key that words are hashed with. */
export async function readDocument(file: IncomingFile, termKey: Uint8Array): Promise<ReadDocument> {
  if (file.bytes.length === 0) throw new FileProblem('empty', 'The file is empty.');
  const format = formatOf(file.name, file.bytes);
  const { text, passages, warning, ...found } = await extract(format, file.bytes);
  if (passages.length === 0) throw new FileProblem('empty', 'The file has no text.');
  if (passages.length > MAX_PASSAGES)
    throw new FileProblem('too_large', 'The file has more than 10,000 sections. Split it into parts.');

  const name = tidy(file.name).replace(/^.*[/\\]/s, '');
  const stem = extensionOf(name) ? name.slice(0, name.lastIndexOf('.')) : name;
  const fields = { ...file.defaults, ...found.fields, ...file.fields };
  const title =
    fields.title ?? tidy((found.title.trim() || stem || 'Untitled').replace(/\s+/g, ' ').slice(0, 300));
  const weigh = weighPassage(termKey, title, fields.keywords ?? []);
  return {
    format,
    stem,
    text,
    warning,
    fields: { ...fields, title },
    passages: passages.map((passage) => ({ ...passage, ...weigh(passage) })),
  };
}
