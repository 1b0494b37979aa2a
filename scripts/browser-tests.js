// Runs the end-to-end tests of the areas that the arguments name, in a Chromium found or installed here.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const PLAYWRIGHT = 'node_modules/@playwright/test/cli.js';

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
  const folders = (process.env.PATH ?? '').split(delimiter);
  return (
    process.env.CHROMIUM_PATH ||
    names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  );
}

if (!findChromium()) {
  const options = { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    execFileSync('apt-get', ['update', '-qq'], options);
    execFileSync('apt-get', ['install', '-y', '-qq', 'chromium'], options);
  } else {
    execFileSync(process.execPath, [PLAYWRIGHT, 'install', 'chromium'], options);
  }
}

// Playwright would match a bare name against the whole path, the checkout's own folders included.
const files = readdirSync('e2e').filter((file) => file.endsWith('.spec.ts'));
const args = process.argv
  .slice(2)
  .map((arg) => (files.includes(`${arg}.spec.ts`) ? `e2e/${arg}.spec.ts` : arg));
const { status } = spawnSync(process.execPath, [PLAYWRIGHT, 'test', ...args], {
  stdio: 'inherit',
  env: { ...process.env, CHROMIUM_PATH: findChromium() ?? '' },
});
process.exit(status ?? 1);
