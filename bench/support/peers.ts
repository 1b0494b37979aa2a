import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** A path in bench/peers, whose packages are installed on first use. They are no part of the product. */
export function peerPath(...parts: string[]): string {
  const folder = join(process.cwd(), 'bench', 'peers');
  if (!existsSync(join(folder, 'node_modules'))) {
    execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], {
      cwd: folder,
      stdio: ['ignore', 2, 2],
    });
  }
  return join(folder, ...parts);
}
