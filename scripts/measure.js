// Runs bench/eval/NAME.ts or bench/NAME.ts, whose default export takes the remaining arguments.
import { existsSync, readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { BUNDLE } from './bundle.js';

const [kind, name, ...args] = process.argv.slice(2);
const folder = kind === 'eval' ? 'bench/eval' : 'bench';
const entry = `${folder}/${name}.ts`;
if (!existsSync(entry)) {
  const names = readdirSync(folder).flatMap((file) => (file.endsWith('.ts') ? file.slice(0, -3) : []));
  console.error(`Usage: npm run ${kind} -- ${names.join(' | ')}`);
  process.exit(2);
}

const outdir = `.cache/${kind}`;
await build({ ...BUNDLE, entryPoints: [entry], outdir });
const { default: measure } = await import(pathToFileURL(`${outdir}/${name}.js`));
await measure(args);
