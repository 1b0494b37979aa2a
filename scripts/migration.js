// Writes prisma/migrations/NAME/migration.sql from the difference between two schemas.
// Usage: npm run migration -- NAME [GIT_REF | empty]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import { PrismaPg } from '@prisma/adapter-pg';

const [name, from = 'HEAD'] = process.argv.slice(2);
if (!name) throw new Error('Usage: npm run migration -- NAME [GIT_REF | empty]');

const git = (...args) => execFileSync('git', args, { encoding: 'utf8' });
const schemaOf = (paths, read) => ({
  tag: 'schemaDatamodel',
  files: paths.map((path) => ({ path, content: read(path) })),
});

const after = schemaOf(
  readdirSync('prisma/schema').map((file) => `prisma/schema/${file}`),
  (path) => readFileSync(path, 'utf8'),
);
const before =
  from === 'empty'
    ? { tag: 'empty' }
    : schemaOf(git('ls-tree', '--name-only', from, 'prisma/schema/').trim().split('\n'), (path) =>
        git('show', `${from}:${path}`),
      );

const engineFolder = new URL('../node_modules/@prisma/schema-engine-wasm/', import.meta.url);
const bindings = await import(new URL('schema_engine_bg.js', engineFolder));
const { instance } = await WebAssembly.instantiate(
  readFileSync(new URL('schema_engine_bg.wasm', engineFolder)),
  { './schema_engine_bg.js': bindings },
);
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start?.();

// The engine insists on a connection even to compare two schemas, so it gets an empty one in memory.
const host = mkdtempSync(join(tmpdir(), 'signalbox-'));
await new PGLiteSocketServer({ db: await PGlite.create(), path: join(host, '.s.PGSQL.5432') }).start();
const adapter = bindMigrationAwareSqlAdapterFactory(
  new PrismaPg({ host, port: 5432, user: 'postgres', max: 1 }),
);
const engine = await bindings.SchemaEngine.new(
  { datamodels: after.files.map(({ path, content }) => [path, content]) },
  () => {},
  adapter,
);
const { stdout } = await engine.diff({
  from: before,
  to: after,
  script: true,
  exitCode: null,
  filters: { externalTables: [], externalEnums: [] },
});
mkdirSync(`prisma/migrations/${name}`, { recursive: true });
writeFileSync(`prisma/migrations/${name}/migration.sql`, stdout);
rmSync(host, { recursive: true });
process.exit(0);
