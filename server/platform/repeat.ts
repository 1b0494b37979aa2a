import type { Platform } from './platform';

/**
 * Runs `task` now and then `intervalMs` after each pass, until shutdown. Passes never overlap, and one
 * that throws is logged. Returns a function that asks for the next pass at once.
 */
export function repeat(
  platform: Platform,
  name: string,
  intervalMs: number,
  task: () => Promise<unknown>,
): () => void {
  let closed = false;
  let asked = false;
  let wake = (): void => {};

  async function loop(): Promise<void> {
    while (!closed) {
      asked = false;
      await task().catch((err: unknown) => platform.log.error({ err }, `Background task failed: ${name}`));
      if (asked || closed) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, intervalMs);
        wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }

  const done = loop();
  platform.closers.add(() => {
    closed = true;
    wake();
    return done;
  });
  return () => {
    asked = true;
    wake();
  };
}
