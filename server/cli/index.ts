import { Option, program } from 'commander';
import { StartupError } from '../platform/startup-error';
import { VERSION } from '../platform/version';
import type { Options as BackupOptions } from './backup';
import { EXIT, remote } from './remote';
import { asVerifier } from './verify-command';

const OF_NEW_RUNS = ['useCase', 'workflow', 'budget', 'caseKey', 'idempotencyKey'];

// Each command loads its own code, so that one that needs no server starts at once.
program
  .name('signalbox')
  .description('The self-hosted control room for a company’s AI agents.')
  .version(VERSION)
  // Commander would exit with 1, which here means that the answer is no.
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.invalid));

program
  .command('serve')
  .description('Run Signalbox')
  .addOption(new Option('--role <role>', 'run one half only; needs DATABASE_URL').choices(['web', 'worker']))
  .action(async ({ role }: { role?: 'web' | 'worker' }) => (await import('./serve')).serve(role));

program
  .command('demo')
  .description('Run Signalbox with an example company, on loopback and in a data folder of its own')
  .action(async () => (await import('./demo')).demo());

remote(program.command('run'), async (server, command) =>
  (await import('./run')).run(server, command.args, command.opts()),
)
  .description(
    'Start a run, stream its explain log and print its answer. Exits with 1 unless it completes, and 5 while it waits',
  )
  .argument('[request...]', 'in plain words, or - for standard input')
  .option('--input <json>', 'structured input: a JSON object, or @FILE')
  .option('--use-case <key>', 'by default the first of the key')
  .option('--workflow <key>', 'follow this stored workflow')
  .option('--budget <dollars>', 'spend at most this')
  .option('--case-key <key>', 'your runs with the same key share a case')
  .option('--idempotency-key <key>', 'the same key gives the same run')
  .option('--wait', 'stay through reviews and questions, until the run ends')
  .addOption(
    new Option('--follow <id>', 'follow a run that has started').conflicts([
      'reply',
      'input',
      ...OF_NEW_RUNS,
    ]),
  )
  .addOption(
    new Option('--reply <id>', 'answer a run’s question with the words or --input, and follow it').conflicts(
      OF_NEW_RUNS,
    ),
  );

remote(program.command('export'), async (server, command) =>
  (await import('./export')).exportEvidence(server, command.args[0] ?? '', command.opts()),
)
  .description('Write the signed evidence of one run, or of many, to a zip')
  .argument('<file>', 'a new file')
  .option('--run <id>', 'this run alone')
  .option('--from <time>', 'runs that began at or after this ISO time, or day in UTC')
  .option('--to <time>', 'runs that began before this ISO time, or day in UTC')
  .option(
    '--filter <name=value>',
    'a filter of the evidence search; may be repeated',
    (one, all: string[] = []) => [...all, one],
  )
  .option('--content', 'include requests and results, if the key may read them');

remote(program.command('doctor'), async (server) => (await import('./doctor')).doctor(server)).description(
  'Check a running Signalbox, and say what to do about each problem. Exits with 1 when there is one',
);

const agents = program.command('agents').description('List, find, register and check agents');
remote(agents.command('list', { isDefault: true }), async (server, command) =>
  (await import('./agents')).listAgents(server, command.opts()),
)
  .description('List the agents, with their health and skills')
  .addOption(
    new Option('--show <which>')
      .choices(['in_service', 'unhealthy', 'changed', 'retired'])
      .default('in_service'),
  );
remote(agents.command('search'), async (server, { args }) =>
  (await import('./agents')).searchAgents(server, args),
)
  .description('Find the skills that fit a request. Exits with 1 when none does')
  .argument('<request...>');
remote(agents.command('register'), async (server, command) =>
  (await import('./agents')).registerAgent(server, command.args[0], command.opts()),
)
  .description('Register an agent or a new version of one, or set the terms of one that registered itself')
  .argument('<card-url>', 'the address of its card, or its own')
  .addOption(new Option('--tier <tier>', 'of every skill; by default 3').choices(['1', '2', '3']))
  .option('--idempotent', 'a call may be sent again')
  .option('--cost <dollars>', 'the price of a call')
  .option('--endpoint <url>', 'in place of the one on the card')
  .option('--accept-claims', 'take the card’s word for tiers and retry safety');
agents
  .command('check <file>')
  .description('Read an agent card as registration would, with no server and no network')
  .option('--json', 'print one line of JSON')
  .action(async (file: string, { json = false }: { json?: boolean }) =>
    (await import('./agents-check')).checkAgentCard(file, json),
  );

asVerifier(program.command('verify'));

program
  .command('new-keys')
  .description('Make a key file ahead of the first start, for processes that share no disk')
  .argument('<file>', 'a new file, or - for standard output')
  .action(async (file: string) => (await import('./new-keys')).newKeys(file));

program
  .command('rotate-key')
  .description(
    'Sign evidence and identity tokens with new keys. The old evidence keys stay, to check what they signed',
  )
  .argument('[file]', 'the key file; by default the one that `serve` uses')
  .action(async (file?: string) => (await import('./rotate-key')).rotateKey(file));

program
  .command('recover <email>')
  .description(
    'Print a one-time link that makes this address an admin with a new password. It needs the key file',
  )
  .option('--json', 'print one line of JSON')
  .action(async (email: string, { json = false }: { json?: boolean }) =>
    (await import('./recover')).recover(email, json),
  );

program
  .command('backup')
  .description('Write the database and its keys to one encrypted file, whether or not Signalbox is running')
  .argument('[file]', 'a new file, or - for standard output; by default one named after the time')
  .option(
    '--passphrase-file <file>',
    'in place of SIGNALBOX_BACKUP_PASSPHRASE. With neither, a new key is written to FILE.key',
  )
  .option('--json', 'print one line of JSON')
  .action(async (file: string | undefined, options: BackupOptions) =>
    (await import('./backup')).backup(file, options),
  );

program
  .command('restore <file>')
  .description('Restore a backup into an empty data folder, or the empty database in DATABASE_URL')
  .option('--check', 'only read the file to its end, and say whether it is whole')
  .option(
    '--passphrase-file <file>',
    'its passphrase or key; by default FILE.key, or else SIGNALBOX_BACKUP_PASSPHRASE',
  )
  .option('--json', 'print one line of JSON')
  .action(async (file: string, options: BackupOptions) => (await import('./backup')).restore(file, options));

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
  .action(async () =>
    console.log(JSON.stringify((await import('../domain/config-file')).configJsonSchema(), null, 2)),
  );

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
