import type { IncomingMessage } from 'node:http';
import { MAX_BODY_NESTING, isDeeperThan, parseJson } from '../../domain/json';
import { GatewayError } from '../../models/errors';

const MAX_BODY_MB = 10;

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
      else if (isDeeperThan(json, MAX_BODY_NESTING))
        reject(new GatewayError('invalid_request', `The body nests more than ${MAX_BODY_NESTING} deep.`));
      else resolve(json);
    });
  });
}
