// Runs the demo (or the command given) with hot reload: Next reloads the console, and a change to
// server code restarts the process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { context } from 'esbuild';
import { serverBundle } from './bundle.js';

const args = process.argv.length > 2 ? process.argv.slice(2) : ['demo'];
let server;

async function stop() {
  if (!server || server.exitCode !== null || server.signalCode !== null) return;
  server.kill('SIGTERM');
  await once(server, 'exit');
}

async function restart({ errors }) {
  if (errors.length > 0) return;
  await stop();
  const env = { ...process.env, NODE_ENV: 'development', SIGNALBOX_DEV: '1' };
  server = spawn(process.execPath, ['bin/signalbox.js', ...args], { stdio: 'inherit', env });
}

const bundler = await context({
  ...serverBundle(),
  plugins: [{ name: 'restart', setup: (build) => build.onEnd(restart) }],
});
await bundler.watch();
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => void stop().then(() => process.exit(0)));
}
