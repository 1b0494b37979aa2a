import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function nearestPackage(folder: string): string {
  return existsSync(join(folder, 'package.json')) ? folder : nearestPackage(dirname(folder));
}

const root = nearestPackage(dirname(fileURLToPath(import.meta.url)));

/** A file of this package, whether the code runs from source or from the bundle. */
export function packagePath(...segments: string[]): string {
  return join(root, ...segments);
}
