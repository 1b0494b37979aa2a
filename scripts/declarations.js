import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import ts from 'typescript';
import { TYPES_BUNDLE } from './bundle.js';

/** Writes the types of the package's exports. Each file is read alone, which takes no type check. */
export async function writeDeclarations() {
  for (const folder of ['kit', 'client']) {
    mkdirSync(`dist/types/${folder}`, { recursive: true });
    for (const name of readdirSync(`server/${folder}`).filter((name) => !name.endsWith('.test.ts'))) {
      const { outputText } = ts.transpileDeclaration(readFileSync(`server/${folder}/${name}`, 'utf8'), {});
      // Node's own resolution wants an extension.
      const text = outputText.replace(/(from '\.[^']+)'/g, "$1.js'");
      writeFileSync(`dist/types/${folder}/${name.replace(/ts$/, 'd.ts')}`, text);
    }
  }
  await build(TYPES_BUNDLE);
  const operations = execFileSync(process.execPath, ['dist/print-types.js'], { maxBuffer: 2 ** 24 });
  writeFileSync('dist/types/client/operations.d.ts', operations);
  rmSync('dist/print-types.js');
}
