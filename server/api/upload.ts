import type { Request, RequestHandler } from 'express';
import { demand } from '../access/caller';
import { Refusal } from '../domain/errors';
import { MAX_BATCH, importFiles } from '../knowledge/corpus/import';
import { fieldsFrom } from '../knowledge/files/front-matter';
import { FileProblem } from '../knowledge/files/problem';
import type { IncomingFile } from '../knowledge/files/read';
import type { Platform } from '../platform/platform';
import { toApiError } from './errors';
import { createContext, noteIfDenied } from './trpc';

export const UPLOAD_PATH = '/knowledge/files';
const MAX_UPLOAD_MB = 100;

async function formOf(request: Request): Promise<FormData> {
  const tooLarge = new Refusal(
    'too_large',
    `The files come to more than ${MAX_UPLOAD_MB} MB. Send them in several requests.`,
  );
  let room = MAX_UPLOAD_MB * 2 ** 20;
  if (Number(request.headers['content-length']) > room) throw tooLarge;
  const chunks: Buffer[] = [];
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((room -= chunk.length) < 0) throw tooLarge;
    chunks.push(chunk);
  }
  const headers = { 'content-type': request.headers['content-type'] ?? '' };
  return new Response(Buffer.concat(chunks), { headers }).formData().catch(() => {
    throw new Refusal('invalid', 'The body must be multipart/form-data, with a part for each file.');
  });
}

async function filesOf(form: FormData): Promise<IncomingFile[]> {
  const entries = [...form.entries()];
  const files = entries.flatMap(([, value]) => (typeof value === 'string' ? [] : value));
  if (files.length === 0 || files.length > MAX_BATCH)
    throw new Refusal('invalid', `Send from 1 to ${MAX_BATCH} files.`);
  const defaults = fieldsFrom(
    entries.filter(([, value]) => typeof value === 'string'),
    'the form',
  );
  if (files.length > 1 && (defaults.id ?? defaults.title))
    throw new Refusal('invalid', 'An id or a title can be given for one file only.');
  return Promise.all(
    files.map(async (file) => ({
      name: file.name,
      bytes: new Uint8Array(await file.arrayBuffer()),
      defaults,
      fields: {},
    })),
  );
}

/** Imports the files of a form. Its other fields apply to each file that does not say otherwise in its front matter. */
export function uploadEndpoint(platform: Platform): RequestHandler {
  return async (request, response) => {
    const context = createContext(platform, request);
    try {
      const caller = await context.authenticate();
      demand(caller, 'knowledge.manage');
      response.json(await importFiles(caller, await filesOf(await formOf(request))));
    } catch (error) {
      // A client that is still sending would otherwise never read the answer.
      request.resume();
      await noteIfDenied(context, toApiError(error), UPLOAD_PATH);
      throw error instanceof FileProblem ? new Refusal('invalid', error.message) : error;
    }
  };
}
