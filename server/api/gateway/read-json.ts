import type { IncomingMessage } from 'node:http';
import { parseJson } from '../../domain/json';
import { GatewayError } from '../../models/errors';

const MAX_BODY_MB = 10;
const MAX_DEPTH = 100;

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === MAX_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

export function readJson(request: IncomingMessage): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const gone = (): void => reject(new GatewayError('cancelled', 'The body ended early.'));
    if (request.destroyed) return gone();
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('error', gone);
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_MB * 1024 * 1024) chunks.push(chunk);
      else reject(new GatewayError('too_large', `The body is over the limit of ${MAX_BODY_MB} MB.`));
    });
    request.on('end', () => {
      const json = parseJson(
        Buffer.concat(chunks)
          .toString()
          .replace(/^\uFEFF/, ''),
      );
      if (json === undefined) reject(new GatewayError('invalid_request', 'The body is not valid JSON.'));
      else if (isTooDeep(json))
        reject(new GatewayError('invalid_request', `The body nests more than ${MAX_DEPTH} deep.`));
      else resolve(json);
    });
  });
}
