import type { Command } from 'commander';
import type { VerifyOptions } from './verify';

/** Makes a command the verifier: `signalbox verify`, or the file that stands alone. */
export function asVerifier(command: Command): Command {
  return command
    .description('Check an evidence bundle offline. Exits with 0 only when it is whole')
    .argument('<path>', 'a zip, or the folder that it was unpacked to')
    .requiredOption('--key <file>', 'the installation’s public key, from a source that you trust')
    .option('--checkpoint <file>', 'an earlier checkpoint or manifest, to prove that the log only grew')
    .option('--json', 'print the result as JSON')
    .action(async (path: string, options: VerifyOptions) => (await import('./verify')).verify(path, options));
}
