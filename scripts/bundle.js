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

/** The program, the package's two exports, and each `*.worker.ts` under its own name. */
export function serverBundle() {
  const workers = readdirSync('server', { recursive: true }).filter((path) => path.endsWith('.worker.ts'));
  return {
    ...BUNDLE,
    entryPoints: [
      { in: 'server/cli/index.ts', out: 'signalbox' },
      { in: 'server/kit/index.ts', out: 'kit' },
      { in: 'server/client/client.ts', out: 'client' },
      ...workers.map((path) => ({ in: `server/${path}`, out: basename(path, '.ts') })),
    ],
    outdir: 'dist',
  };
}

/** A program that prints the client's types. It is removed once it has run. */
export const TYPES_BUNDLE = {
  ...BUNDLE,
  splitting: false,
  entryPoints: ['server/client/print-types.ts'],
  outfile: 'dist/print-types.js',
};

/** The verifier as one file that needs nothing but Node. It is left readable, for those who check it. */
export const VERIFIER_BUNDLE = {
  ...BUNDLE,
  splitting: false,
  packages: 'bundle',
  entryPoints: ['server/cli/verify-standalone.ts'],
  outfile: 'dist/signalbox-verify.mjs',
  // commander is CommonJS, and asks for Node's own modules with `require`.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
};
