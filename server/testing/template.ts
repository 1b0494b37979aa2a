import { createHash } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../platform/package-path';

const migrations = packagePath('prisma', 'migrations');
const schemaDigest = readdirSync(migrations, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.sql'))
  .sort()
  .reduce((hash, path) => hash.update(readFileSync(join(migrations, path))), createHash('sha256'))
  .update(readFileSync(packagePath('package-lock.json')))
  .digest('hex')
  .slice(0, 12);

/** The folder of a migrated, empty embedded database, once the server tests have made it. */
export const template = packagePath('.cache', `template-${schemaDigest}`);
