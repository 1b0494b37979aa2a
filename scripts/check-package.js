// Installs the package outside the checkout, and has `signalbox demo` serve its console and complete a run.
// Usage: node scripts/check-package.js [git]   (by default from `npm pack`; with `git`, from HEAD by git URL)
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const checkout = join(import.meta.dirname, '..');
const folder = mkdtempSync(join(tmpdir(), 'signalbox-package-'));
const key = randomBytes(24).toString('hex');
const npm = (cwd, ...args) => execFileSync('npm', [...args, '--loglevel=error'], { cwd, encoding: 'utf8' });

function install() {
  const source =
    process.argv[2] === 'git'
      ? `git+${pathToFileURL(checkout)}`
      : join(folder, npm(checkout, 'pack', '--pack-destination', folder).trim().split('\n').at(-1));
  writeFileSync(join(folder, 'package.json'), '{}');
  npm(folder, 'install', '--no-audit', '--no-fund', '--prefer-offline', source);
}

async function addressOf(demo) {
  for await (const line of createInterface(demo.stdout)) {
    const url = /is ready at (\S+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error('The demo exited before it was ready.');
}

async function check(url) {
  const page = await (await fetch(url)).text();
  const script = /src="(\/_next\/[^"]+)"/.exec(page)?.[1];
  assert.equal((await fetch(url + script)).status, 200, 'The console’s scripts are served.');
  assert.equal((await fetch(`${url}/api/auth/csrf`)).status, 200, 'Sign-in is served.');

  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const body = JSON.stringify({ request: 'My VPN keeps disconnecting. How do I fix it?' });
  const { id } = await (await fetch(`${url}/api/v1/runs`, { method: 'POST', headers, body })).json();
  let run;
  do {
    await sleep(200);
    run = await (await fetch(`${url}/api/v1/runs/${id}`, { headers })).json();
  } while (['queued', 'planning', 'running'].includes(run.status));
  assert.equal(run.status, 'completed');
  console.log(`The installed package completed a run of ${run.steps.length} steps.`);
}

try {
  install();
  const demo = spawn(join(folder, 'node_modules/.bin/signalbox'), ['demo'], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 180_000,
    env: {
      PATH: process.env.PATH,
      PORT: '0',
      SIGNALBOX_DATA_DIR: join(folder, 'data'),
      SIGNALBOX_BOOTSTRAP_KEY: key,
      SIGNALBOX_EMBEDDING_MODEL: 'none',
      SIGNALBOX_DEMO_HISTORY: 'off',
    },
  });
  const exited = once(demo, 'exit');
  try {
    await check(await addressOf(demo));
  } finally {
    demo.kill();
    await exited;
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
