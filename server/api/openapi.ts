import { generateOpenApiDocument, type OpenAPIObject } from 'trpc-to-openapi';
import { z } from 'zod';
import type { JsonObject } from '../domain/json';
import { VERSION } from '../platform/version';
import { DOWNLOADS, type DownloadRoute } from './downloads';
import { appRouter } from './router';
import { RUN_EVENTS } from './run-events';
import { PEOPLE_ONLY } from './trpc';
import { UPLOAD_PATH } from './upload';

type PathItem = NonNullable<OpenAPIObject['paths']>[string];

const SECURITY_SCHEMES = {
  Authorization: { type: 'http', scheme: 'bearer', description: 'An API key' },
  Session: {
    type: 'apiKey',
    in: 'header',
    name: 'Cookie',
    description: 'The cookie of a person who is signed in to the console',
  },
} as const;
const BY_KEY = [{ Authorization: [] }];

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'The same key gives the same run. With another request it gets 409',
  schema: { type: 'string', minLength: 1, maxLength: 255 },
} as const;

const UPLOAD: PathItem = {
  post: {
    summary:
      'Import Markdown, text, HTML and PDF files. Takes the fields of /knowledge/documents, for all of them.',
    tags: ['knowledge'],
    security: BY_KEY,
    requestBody: {
      content: {
        'multipart/form-data': {
          schema: { type: 'object', properties: { file: { type: 'string', format: 'binary' } } },
        },
      },
    },
    responses: { 200: { description: 'An item for each file, as from /knowledge/documents' } },
  },
};

function downloadItem({ path, summary, contentType, input }: Omit<DownloadRoute, 'get'>): PathItem {
  const described = z.toJSONSchema(input ?? z.object({}), { io: 'input', unrepresentable: 'any' });
  const parameters = Object.entries(described.properties ?? {}).map(([name, schema]) => {
    const inPath = path.includes(`{${name}}`);
    const required = inPath || described.required?.includes(name);
    return {
      name,
      in: inPath ? ('path' as const) : ('query' as const),
      required,
      schema: schema as JsonObject,
    };
  });
  return {
    get: {
      summary,
      tags: [path.split('/')[1] ?? ''],
      security: BY_KEY,
      parameters,
      responses: { 200: { description: 'The file', content: { [contentType]: {} } } },
    },
  };
}

export function openApiDocument(origin: string): OpenAPIObject {
  const document = generateOpenApiDocument(appRouter, {
    title: 'Signalbox',
    version: VERSION,
    baseUrl: `${origin}/api/v1`,
    securitySchemes: SECURITY_SCHEMES,
  });
  const paths = (document.paths ??= {});
  for (const { get, post, put, patch, delete: remove } of Object.values(paths)) {
    for (const operation of [get, post, put, patch, remove]) {
      if (operation) operation.security = operation.description === PEOPLE_ONLY ? [{ Session: [] }] : BY_KEY;
    }
  }
  const start = paths['/runs']?.post;
  if (start) start.parameters = [IDEMPOTENCY_KEY];
  for (const route of [...DOWNLOADS, RUN_EVENTS]) paths[route.path] = downloadItem(route);
  paths[UPLOAD_PATH] = UPLOAD;
  return document;
}
