import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { actingIn } from '../../access/end-users';
import { noteContentRead } from '../../access/records';
import type { Download } from '../../domain/download';
import { notFound } from '../../domain/errors';
import { storable } from '../../domain/json';
import { answerSchema, type FilePart } from '../../domain/result';
import { readPayload } from '../../evidence/payloads';
import { findRun, withheldFrom } from './find';

export const answerFileSchema = z.object({ id: z.uuid(), index: z.coerce.number().int().min(0) });

/** The files of a run's answer, with their bytes. There are none for a caller who may not read its content. */
export async function answerFiles(caller: Caller, id: string): Promise<FilePart[]> {
  const { db, keys } = caller.platform;
  const run = await findRun(caller, id);
  const ref = (await withheldFrom(db, caller.principal, run)) ? undefined : run.state.end?.answer;
  const files = (ref && (await readPayload(db, keys, ref.id, answerSchema))?.files) ?? [];
  if (files.length > 0) await noteContentRead(caller, [run]);
  return files;
}

export async function answerFile(
  asker: Caller,
  { id, index }: z.infer<typeof answerFileSchema>,
): Promise<Download> {
  const file = (await answerFiles(await actingIn(asker, id), id))[index];
  if (file?.base64 === undefined) throw notFound('file');
  return { fileName: storable(file.name) || 'file', body: Buffer.from(file.base64, 'base64') };
}
