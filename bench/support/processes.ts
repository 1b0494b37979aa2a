import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Environment } from '../../server/platform/config';

export interface Child {
  pid: number;
  /** Resolves with the line that says it is ready. */
  ready: Promise<string>;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

export function spawnNode(args: string[], settings: Environment, readyLine: RegExp): Child {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...settings },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const ready = new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => readyLine.test(line) && resolve(line));
    void exited.then(() => reject(new Error(`${args.join(' ')} exited before it was ready.`)));
  });
  // Whoever kills a child before it is ready is not waiting for this.
  ready.catch(() => {});
  return {
    pid: child.pid ?? 0,
    ready,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}

export function spawnWorker(settings: Environment): Child {
  return spawnNode(['bin/signalbox.js', 'serve', '--role', 'worker'], settings, /is ready/);
}
