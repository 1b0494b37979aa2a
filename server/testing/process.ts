import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../platform/package-path';
import { TEST_SETTINGS, restClient } from './rest';

/** Runs the built program as a user would. `ready` resolves with its address and a REST client. */
export function spawnSignalbox(args, settings = {}) {
  const child = spawn(process.execPath, [packagePath('bin', 'signalbox.js'), ...args], {
    env: { ...process.env, NODE_ENV: 'production', DATABASE_URL: '', ...TEST_SETTINGS, ...settings },
  });
  let output = '';
  const exited = once(child, 'close').then(([code]) => code);
  const ready = new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const match = /is ready(?: at (\S+)|\.)\n/.exec(output);
        if (match) resolve({ url: match[1], rest: restClient(match[1]) });
      });
    }
    exited.then(() => reject(new Error(`Signalbox exited:\n${output}`)));
  });
  // A test of a refusal to start awaits `exited` instead.
  ready.catch(() => {});
  return {
    pid: child.pid,
    ready,
    exited,
    output: () => output,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}
