import { readdirSync } from 'node:fs';
import { basename } from 'node:path';

/** What every bundle of server code shares. Packages stay outside, in node_modules. */
export const BUNDLE = {
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  packages: 'external',
  logLevel: 'warning',
};

/** The program, and each `*.worker.ts` under its own name. */
export function serverBundle() {
  const workers = readdirSync('server', { recursive: true }).filter((path) => path.endsWith('.worker.ts'));
  return {
    ...BUNDLE,
    entryPoints: [
      { in: 'server/cli/index.ts', out: 'signalbox' },
      ...workers.map((path) => ({ in: `server/${path}`, out: basename(path, '.ts') })),
    ],
    outdir: 'dist',
  };
}
