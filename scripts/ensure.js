// Brings the checkout up to a stage, skipping each one whose inputs have not changed.
// It runs on a bare clone, so it imports no package until they are installed.
// Usage: node scripts/ensure.js packages | client | server | types | build
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

function run(command, args, env = {}) {
  const { status } = spawnSync(command, args, {
    // Standard output is left to the command that follows, such as `npm pack --json`.
    stdio: ['ignore', 2, 2],
    shell: command === 'npm' && process.platform === 'win32',
    env: { ...process.env, ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

function digestOf(inputs) {
  const files = inputs
    .filter(existsSync)
    .flatMap((path) =>
      statSync(path).isFile() ? path : readdirSync(path, { recursive: true }).map((name) => join(path, name)),
    )
    .filter((path) => !path.endsWith('.test.ts') && statSync(path).isFile())
    .sort();
  return files
    .reduce((hash, path) => hash.update(path).update(readFileSync(path)), createHash('sha256'))
    .digest('hex');
}

const STAGES = {
  packages: {
    inputs: ['package-lock.json'],
    stamp: 'node_modules/.stamp',
    make() {
      // `prepare` follows an install of npm's own, unless `npm pack` ran it on a bare clone.
      if (process.env.npm_lifecycle_event === 'prepare' && existsSync('node_modules/esbuild')) return;
      console.error('Installing packages…');
      run('npm', ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']);
    },
  },
  client: {
    inputs: ['package-lock.json', 'prisma/schema'],
    stamp: 'server/platform/generated/.stamp',
    make() {
      // Generating needs no schema engine, but Prisma would try to download one unless it is given a path.
      run(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--no-hints'], {
        PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
        CHECKPOINT_DISABLE: '1',
      });
    },
  },
  server: {
    inputs: ['package-lock.json', 'scripts/bundle.js', 'server', 'examples/company'],
    stamp: 'dist/.stamp',
    async make() {
      const [{ build }, { serverBundle, VERIFIER_BUNDLE }] = await Promise.all([
        import('esbuild'),
        import('./bundle.js'),
      ]);
      rmSync('dist', { recursive: true, force: true });
      await Promise.all([build(serverBundle()), build(VERIFIER_BUNDLE)]);
    },
  },
  types: {
    inputs: ['dist/.stamp', 'scripts/declarations.js'],
    stamp: 'dist/types/.stamp',
    make: async () => (await import('./declarations.js')).writeDeclarations(),
  },
  build: {
    inputs: [
      'package-lock.json',
      'next.config.mjs',
      'instrumentation-client.ts',
      'postcss.config.mjs',
      'app',
      'components',
      'server/domain',
    ],
    stamp: '.next/.stamp',
    make() {
      console.error('Building the console…');
      run(process.execPath, ['node_modules/next/dist/bin/next', 'build'], {
        NEXT_TELEMETRY_DISABLED: '1',
        NODE_ENV: 'production',
      });
    },
  },
};

for (const [name, { inputs, stamp, make }] of Object.entries(STAGES)) {
  const digest = digestOf(inputs);
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
    await make();
    writeFileSync(stamp, digest);
  }
  if (name === process.argv[2]) break;
}
