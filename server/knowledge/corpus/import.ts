import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { Refusal } from '../../domain/errors';
import { plainText } from '../../domain/json';
import { documentFieldsSchema, importInTurn, sizeProblem, type Imported } from '../../domain/knowledge';
import { FileProblem } from '../files/problem';
import type { IncomingFile } from '../files/read';
import { readInThread } from '../files/reader';
import { Unchanged, storeDocument } from './store';

export const MAX_BATCH = 200;

const textSchema = z.strictObject({
  ...documentFieldsSchema.shape,
  /** Its extension gives the format. With none, it is Markdown. */
  name: plainText(300).min(1),
  text: z.string(),
});

export const batchSchema = z.strictObject({
  documents: z
    .array(
      z.union([
        textSchema,
        z.looseObject({ name: textSchema.shape.name }).describe('Fails by itself, as invalid'),
      ]),
    )
    .min(1)
    .max(MAX_BATCH),
});

async function importFile(caller: Caller, file: IncomingFile): Promise<Imported> {
  const nothing = { name: file.name, id: null, cause: null, message: null };
  try {
    const tooLarge = sizeProblem(file.bytes.length);
    if (tooLarge) throw new FileProblem('too_large', tooLarge);
    const read = await readInThread(caller.platform, file);
    const stored = await command(caller, 'knowledge.manage', (tx) =>
      storeDocument(tx, caller.principal, read),
    );
    return { ...nothing, ...stored, message: read.warning ?? null };
  } catch (error) {
    if (error instanceof Unchanged) return { ...nothing, outcome: 'unchanged', id: error.key };
    if (!(error instanceof FileProblem || error instanceof Refusal)) throw error;
    const cause =
      error instanceof FileProblem
        ? error.cause
        : error.code === 'not_found'
          ? 'unknown_document'
          : 'invalid';
    return { ...nothing, outcome: 'failed', cause, message: error.message };
  }
}

/** Each file is imported or refused by itself, and has its own line in the answer. */
export async function importFiles(caller: Caller, files: IncomingFile[]): Promise<{ items: Imported[] }> {
  demand(caller, 'knowledge.manage');
  return { items: await importInTurn(files, (file) => importFile(caller, file)) };
}

export async function importTexts(
  caller: Caller,
  { documents }: z.infer<typeof batchSchema>,
): Promise<{ items: Imported[] }> {
  demand(caller, 'knowledge.manage');
  const items = await importInTurn(documents, async (document): Promise<Imported> => {
    const { data, error } = textSchema.safeParse(document);
    if (!data) {
      const message = error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ');
      return { name: document.name, id: null, outcome: 'failed', cause: 'invalid', message };
    }
    const { name, text, ...fields } = data;
    return importFile(caller, { name, fields, bytes: Buffer.from(text), defaults: {} });
  });
  return { items };
}
