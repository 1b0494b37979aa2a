// Without the "node:" prefix, so that the console's bundler can stand another SHA-256 in.
import { createHash } from 'crypto';

export const newHash = (): ReturnType<typeof createHash> => createHash('sha256');

export const hashOf = (content: string | Uint8Array): string => newHash().update(content).digest('hex');
