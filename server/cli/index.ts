import { Option, program } from 'commander';
import { StartupError } from '../platform/startup-error';
import { VERSION } from '../platform/version';
import { remote } from './remote';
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

program
  .command('backup')
  .description('Write the database and its keys to one file, whether or not Signalbox is running')
  .argument('[file]', 'a new file, or - for standard output; by default one named after the time')
  .option('--json', 'print one line of JSON')
  .action(async (file: string | undefined, options: { json?: boolean }) =>
    (await import('./backup')).backup(file, options),
  );

program
  .command('restore <file>')
  .description('Restore a backup into an empty data folder, or the empty database in DATABASE_URL')
  .option('--check', 'only read the file to its end, and say whether it is whole')
  .option('--json', 'print one line of JSON')
  .action(async (file: string, options: { check?: boolean; json?: boolean }) =>
    (await import('./backup')).restore(file, options),
  );

const config = program.command('config').description('Keep the configuration as code');
const configCommands = (): Promise<typeof import('./config')> => import('./config');
remote(config.command('export'), async (server, { args }) =>
  (await configCommands()).exportTo(server, args[0]),
)
  .description('Print the configuration as YAML. It holds no secrets')
  .argument('[file]', 'write it to this file instead');
for (const [verb, description] of [
  ['diff', 'Check files as apply would, and show what would change. Exits with 1 when anything would'],
  ['apply', 'Make the installation match the files, all or nothing'],
] as const) {
  remote(config.command(verb), async (server, command) =>
    (await configCommands()).send(server, verb, command.args, command.opts()),
  )
    .description(description)
    .argument('<paths...>', 'YAML or JSON files, folders of them, or - for standard input')
    .option('--prune', 'also remove what the files leave out of the sections that they have')
    .option('--expect <digest>', 'refuse unless the changes are those of the diff that printed this digest');
}
remote(config.command('graph'), async (server, { args }) => (await configCommands()).graph(server, args[0]))
  .description(
    'Print a workflow’s architecture sheet as Markdown: agents, contracts, call graph, failure policies',
  )
  .argument('[workflow]', 'its key; by default every workflow');
config
  .command('schema')
  .description('Print the JSON Schema of a configuration file. It needs no server')
  .action(async () => (await configCommands()).printSchema());

const dispatch = program.command('dispatch').description('See or lift the stop that follows a restore');
remote(dispatch.command('status'), async (server) =>
  (await import('./dispatch')).showDispatch(server),
).description('Say whether dispatch is stopped, and what the restore found. Exits with 1 while it is');
remote(dispatch.command('release'), async (server, command) =>
  (await import('./dispatch')).releaseDispatch(server, command.opts<{ reason: string }>().reason),
)
  .description('Let runs be driven again')
  .requiredOption('--reason <text>', 'what you checked; it goes on record');

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof StartupError ? error.message : error);
  process.exit(1);
}
