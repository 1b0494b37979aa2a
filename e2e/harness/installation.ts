import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { spawnSignalbox } from '../../server/testing/process';

/** The built program in a data folder of its own. `rest` calls it with the bootstrap key. */
export async function install(command: 'demo' | 'serve', more = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'signalbox-e2e-'));
  const settings = {
    SIGNALBOX_DATA_DIR: folder,
    SIGNALBOX_PLAN_CACHE: 'on',
    SIGNALBOX_DEMO_HISTORY: 'off',
    SIGNALBOX_ALERT_SECONDS: '3',
    ...more,
  };
  let program = spawnSignalbox([command], settings);
  const { url, rest } = await program.ready;

  return {
    url,
    rest,
    settings,
    /** Resolves with the match, once the program has printed one. */
    async printed(pattern: RegExp) {
      await expect.poll(() => program.output()).toMatch(pattern);
      return pattern.exec(program.output());
    },
    /** Stops the program, by default outright, and starts it again at the same address. */
    async restart(whileDown = async () => {}, signal = 'SIGKILL') {
      await program.stop(signal);
      try {
        await whileDown();
      } finally {
        program = spawnSignalbox([command], { ...settings, PORT: new URL(url).port });
        await program.ready;
      }
    },
    async remove() {
      await program.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type Installation = Awaited<ReturnType<typeof install>>;
