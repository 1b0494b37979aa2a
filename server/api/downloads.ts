import type { Caller } from '../access/caller';
import type { Download } from '../domain/download';
import { publicKeyText } from '../evidence/signing-key';

export interface DownloadRoute {
  /** Under /api/v1, with parameters written as in OpenAPI. */
  path: string;
  summary: string;
  contentType: string;
  /** `input` holds the path and query parameters, unparsed. */
  get(caller: Caller, input: unknown): Promise<Download>;
}

/** The GET calls that answer with a file instead of JSON. */
export const DOWNLOADS: DownloadRoute[] = [
  {
    path: '/evidence/key',
    summary: 'The public signing key, as PEM',
    contentType: 'text/plain',
    get: async ({ platform }) => ({ fileName: 'signalbox-key.pem', body: publicKeyText(platform.keys) }),
  },
];
