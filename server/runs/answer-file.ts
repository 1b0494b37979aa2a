import { z } from 'zod';
import type { Caller } from '../access/caller';
import { actingIn } from '../access/end-users';
import { noteContentRead } from '../access/records';
import type { Download } from '../domain/download';
import { notFound } from '../domain/errors';
import { answerSchema } from '../domain/result';
import { readPayload } from '../evidence/payloads';
import { findRun, withheldFrom } from './find';

export const answerFileSchema = z.object({ id: z.uuid(), index: z.coerce.number().int().min(0) });

export async function answerFile(
  asker: Caller,
  { id, index }: z.infer<typeof answerFileSchema>,
): Promise<Download> {
  const caller = await actingIn(asker, id);
  const { db, keys } = caller.platform;
  const run = await findRun(caller, id);
  const ref = (await withheldFrom(db, caller.principal, run)) ? undefined : run.state.end?.answer;
  const file = ref && (await readPayload(db, keys, ref.id, answerSchema))?.files?.[index];
  if (file?.base64 === undefined) throw notFound('file');
  await noteContentRead(caller, [run]);
  return { fileName: file.name || 'file', body: Buffer.from(file.base64, 'base64') };
}
