import { Option, program } from 'commander';
import { StartupError } from '../platform/startup-error';
import { VERSION } from '../platform/version';
import { asVerifier } from './verify';

// Each command loads its own code, so that one that needs no server starts at once.
program
  .name('signalbox')
  .description('The self-hosted control room for a company’s AI agents.')
  .version(VERSION);

program
  .command('serve')
  .description('Run Signalbox')
  .addOption(new Option('--role <role>', 'run one half only; needs DATABASE_URL').choices(['web', 'worker']))
  .action(async ({ role }: { role?: 'web' | 'worker' }) => (await import('./serve')).serve(role));

program
  .command('demo')
  .description('Run Signalbox with an example company, on loopback and in a data folder of its own')
  .action(async () => (await import('./demo')).demo());

program
  .command('agents')
  .description('Work with agent cards')
  .command('check <file>')
  .description('Read an agent card as registration would, with no server and no network')
  .option('--json', 'print one line of JSON')
  .action(async (file: string, { json = false }: { json?: boolean }) =>
    (await import('./agents-check')).checkAgentCard(file, json),
  );

asVerifier(program.command('verify'));

program
  .command('rotate-key')
  .description('Add a new key for signing evidence. The old ones stay, to check what they signed')
  .argument('[file]', 'the key file; by default the one that `serve` uses')
  .action(async (file?: string) => (await import('./rotate-key')).rotateKey(file));

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof StartupError ? error.message : error);
  process.exit(1);
}
