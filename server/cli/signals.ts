import type { Platform } from '../platform/platform';

/** Shuts down cleanly on a signal. npm passes on a Ctrl-C that the terminal has sent too, so repeats are ignored. */
export function closeOnSignal(platform: Platform): void {
  let stopping = false;
  function stop(): void {
    if (stopping) return;
    stopping = true;
    console.log('Signalbox is stopping.');
    void platform.closers.close().then(() => process.exit(0));
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
}
