import { generateOpenApiDocument, type OpenAPIObject } from 'trpc-to-openapi';
import { VERSION } from '../platform/version';
import { DOWNLOADS } from './downloads';
import { appRouter } from './router';
import { RUN_EVENTS } from './run-events';
import { UPLOAD_PATH } from './upload';

export function openApiDocument(origin: string): OpenAPIObject {
  const document = generateOpenApiDocument(appRouter, {
    title: 'Signalbox',
    version: VERSION,
    baseUrl: `${origin}/api/v1`,
  });
  const paths = (document.paths ??= {});
  for (const { path, summary, contentType } of [...DOWNLOADS, RUN_EVENTS]) {
    const names = [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);
    paths[path] = {
      get: {
        summary,
        tags: [path.split('/')[1] ?? ''],
        security: [{ Authorization: [] }],
        parameters: names.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
        responses: { 200: { description: 'The file', content: { [contentType]: {} } } },
      },
    };
  }
  const form = { type: 'object', properties: { file: { type: 'string', format: 'binary' } } } as const;
  paths[UPLOAD_PATH] = {
    post: {
      summary:
        'Import Markdown, text, HTML and PDF files. Takes the fields of /knowledge/documents, for all of them.',
      tags: ['knowledge'],
      security: [{ Authorization: [] }],
      requestBody: { content: { 'multipart/form-data': { schema: form } } },
      responses: { 200: { description: 'An item for each file, as from /knowledge/documents' } },
    },
  };
  return document;
}
