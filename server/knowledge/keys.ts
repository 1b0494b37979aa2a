import { macOf } from '../platform/crypto/mac';
import { perPlatform, type Platform } from '../platform/platform';

/** The key that the index's words are hashed with. The thread that reads files is given this one and no other. */
export const termKeyOf = perPlatform(({ keys }) => new TextEncoder().encode(macOf(keys, 'terms', '')));

/** For looking something up, when the database alone must not confirm a guess at it. */
export const keyedDigest = ({ keys }: Platform, kind: 'document' | 'subject', text: string): string =>
  macOf(keys, kind, text);
