import { execFileSync } from 'node:child_process';
import { buildTemplate } from './database';

export default async function setup() {
  // Worker threads and spawned servers run from dist/.
  execFileSync(process.execPath, ['scripts/ensure.js', 'server'], { stdio: 'inherit' });
  await buildTemplate();
}
