import { readFileSync } from 'node:fs';
import { ON_POSTGRES } from './database';

// V8 shares compiled WebAssembly between threads while anyone holds it. This halves the cost of starting PGlite.
if (!ON_POSTGRES)
  globalThis.compiledPglite ??= await WebAssembly.compile(
    readFileSync('node_modules/@electric-sql/pglite/dist/pglite.wasm'),
  );
