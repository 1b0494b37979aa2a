import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { Option, type Command } from 'commander';
import { SignalboxError, createClient, type Client } from '../client/client';
import { decodeText } from '../domain/decode-text';
import { followProxy } from './follow-proxy';
import { printable } from './printable';

/** What the exit code of a command that talks to a server means. */
export const EXIT = {
  ok: 0,
  /** It worked, and the answer is no: there are differences, or dispatch is stopped. */
  no: 1,
  /** The command line, a file or the request was wrong. Nothing was changed. */
  invalid: 2,
  /** The key is missing, unknown or not allowed. */
  denied: 3,
  /** The server could not be reached, or failed. */
  unreachable: 4,
  /** The run waits for a reviewer or a reply. */
  waiting: 5,
} as const;
export type Exit = keyof typeof EXIT;

export class CommandFailure extends Error {
  constructor(
    readonly exit: Exit,
    message: string,
  ) {
    super(message);
  }
}

/** A running Signalbox, as a command sees it. */
export interface Remote {
  /** Calls REST, with `path` under /api/v1. A refusal throws, and ends the command with its message. */
  call<T>(method: string, path: string, body?: object): Promise<T>;
  /** For a stream or a file. What `work` throws ends the command in the same way. */
  use<T>(work: (client: Client) => Promise<T>): Promise<T>;
  /** Prints `value` under --json, and `lines` otherwise. */
  print(value: object, lines: string[]): void;
  json: boolean;
}

interface RemoteOptions {
  url?: string;
  key?: string;
  keyFile?: string;
  json?: boolean;
}

function originOf({ url }: RemoteOptions): string {
  const { SIGNALBOX_PUBLIC_URL, PORT } = process.env;
  const given = url || SIGNALBOX_PUBLIC_URL || `http://127.0.0.1:${PORT || 3000}`;
  if (URL.canParse(given) && /^https?:$/.test(new URL(given).protocol)) return new URL(given).origin;
  throw new CommandFailure('invalid', `“${given}” is not an address such as https://signalbox.example.com.`);
}

export async function readTextFile(path: string): Promise<string> {
  try {
    return decodeText(await readFile(path), path);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new CommandFailure('invalid', code ? `${path} cannot be read (${code}).` : message);
  }
}

async function keyOf({ key, keyFile }: RemoteOptions): Promise<string> {
  const stored = keyFile && (await readTextFile(keyFile));
  const found = (stored || key || process.env.SIGNALBOX_BOOTSTRAP_KEY || '').trim();
  if (/^[!-~]+$/.test(found)) return found;
  throw new CommandFailure('denied', 'Give an API key in SIGNALBOX_API_KEY, or with --key or --key-file.');
}

async function use<T>(options: RemoteOptions, work: (client: Client) => Promise<T>): Promise<T> {
  const url = originOf(options);
  const client = createClient({ url, key: await keyOf(options) });
  return work(client).catch((error: Error & { cause?: NodeJS.ErrnoException }) => {
    if (error instanceof CommandFailure) throw error;
    if (error instanceof SignalboxError) throw new CommandFailure(exitFor(error), error.message);
    const cause = error.cause?.code ?? error.cause?.message ?? error.message;
    throw new CommandFailure(
      'unreachable',
      `No answer from ${url} (${cause}). Start Signalbox, or give its address with --url or SIGNALBOX_URL.`,
    );
  });
}

function exitFor({ status, code }: SignalboxError): Exit {
  if (code === null || status >= 500 || status === 429) return 'unreachable';
  return status === 401 || status === 403 ? 'denied' : 'invalid';
}

/** Makes `command` one that talks to a running server: its options, its errors and its exit code. */
export function remote(
  command: Command,
  action: (server: Remote, command: Command) => Promise<Exit | void>,
): Command {
  return command
    .addOption(
      new Option('--url <url>', 'where Signalbox runs; by default on this machine').env('SIGNALBOX_URL'),
    )
    .addOption(new Option('--key <key>', 'an API key').env('SIGNALBOX_API_KEY'))
    .option('--key-file <file>', 'a file that holds the API key')
    .option('--json', 'print one line of JSON')
    .action(async () => {
      // The parser in `fetch` is WebAssembly, and optimising it costs more than all the rest of a short command.
      setFlagsFromString('--liftoff-only');
      const options = command.opts<RemoteOptions>();
      const json = options.json ?? false;
      const server: Remote = {
        json,
        call: <T>(method: string, path: string, body = {}) =>
          use(options, (client) => client.call(`${method} /${path.slice(1)}`, body) as Promise<T>),
        use: (work) => use(options, work),
        print: (value, lines) => console.log(json ? JSON.stringify(value) : lines.map(printable).join('\n')),
      };
      await followProxy();
      try {
        process.exitCode = EXIT[(await action(server, command)) ?? 'ok'];
      } catch (error) {
        if (!(error instanceof CommandFailure)) throw error;
        if (json) console.log(JSON.stringify({ error: error.message }));
        console.error(error.message.split('\n').map(printable).join('\n'));
        process.exitCode = EXIT[error.exit];
      }
    });
}
