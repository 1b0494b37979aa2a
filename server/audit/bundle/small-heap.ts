import { setFlagsFromString } from 'node:v8';
import { perPlatform, type Platform } from '../../platform/platform';

const exporting = perPlatform(() => ({ count: 0 }));

/**
 * An export keeps little and discards much, and V8 answers that by letting the heap grow to four times what is
 * live before it collects. For as long as the bytes flow, this holds it to twice.
 */
export async function* inSmallHeap<T>(platform: Platform, chunks: AsyncIterable<T>): AsyncIterable<T> {
  const under = exporting(platform);
  if (under.count++ === 0) setFlagsFromString('--heap-growing-percent=100');
  try {
    yield* chunks;
  } finally {
    if (--under.count === 0) setFlagsFromString('--heap-growing-percent=0');
  }
}
