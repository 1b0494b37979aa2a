import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { responderCard } from '../support/responder-card';
import { rest, type Probe } from './probe';
import type { LoadedSite } from './site';
import { QUESTION } from './writes';

const PROGRAM = 'bin/signalbox.js';

const NOT_CALLED: Record<string, string> = {
  serve: 'It runs until it is stopped.',
  demo: 'It runs until it is stopped.',
  backup: 'It copies the whole database.',
  restore: 'It loads a whole database.',
  'rotate-key': 'It rewrites the key file, and reads no database.',
  recover: 'It opens the database itself, once, for an admin who is locked out.',
  'dispatch release': 'There is nothing to release until a backup has been restored.',
};

const BACKGROUND: Record<string, string> = {
  run: 'It follows a run to its end, so it takes as long as the agents do.',
};

function signalbox({ url, key }: LoadedSite, args: string[]): Promise<string> {
  const env = { ...process.env, SIGNALBOX_URL: url, SIGNALBOX_API_KEY: key };
  return new Promise((resolve, reject) => {
    // Exit code 1 is an answer: there are differences, or the doctor found something.
    execFile(process.execPath, [PROGRAM, ...args], { env, maxBuffer: 2 ** 26 }, (error, output) =>
      error && !(error.code === 1 && output) ? reject(error) : resolve(output),
    );
  });
}

/** The arguments of each command. One that is not here is called with none. */
function argumentsIn(folder: string): Record<string, (site: LoadedSite) => string[] | Promise<string[]>> {
  const fresh = (): string => join(folder, randomUUID());
  function file(text: string): string {
    const path = fresh();
    writeFileSync(path, text);
    return path;
  }
  const configuration = async (site: LoadedSite): Promise<string[]> => [
    file((JSON.parse(await rest(site, 'GET', '/config')) as { yaml: string }).yaml),
  ];
  return {
    run: () => [QUESTION],
    'new-keys': () => [fresh()],
    export: ({ subjects }) => [fresh(), '--run', subjects.sealedRun],
    async verify(site) {
      const bundle = fresh();
      await signalbox(site, ['export', bundle, '--run', site.subjects.sealedRun]);
      return [bundle, '--key', file(await rest(site, 'GET', '/evidence/key'))];
    },
    'agents search': () => ['When will my order arrive?'],
    'agents register': ({ subjects }) => [subjects.cardUrl],
    'agents check': ({ url }) => [file(JSON.stringify(responderCard('checked', url)))],
    'config diff': configuration,
    'config apply': configuration,
  };
}

/** Read from the program's own help, so that a new command cannot be forgotten. */
function commandsUnder(words: string[]): string[] {
  const help = execFileSync(process.execPath, [PROGRAM, ...words, '--help'], { encoding: 'utf8' });
  const names = help.split('\nCommands:\n')[1]?.match(/(?<=^ {2})(?!help)[a-z-]+/gm);
  return names ? names.flatMap((name) => commandsUnder([...words, name])) : [words.join(' ')];
}

/** From the start of the process to its exit. `folder` is for the files that they read and write. */
export function commandProbes(folder: string): Probe[] {
  return commandsUnder([])
    .filter((command) => !NOT_CALLED[command])
    .map((command) => ({
      name: `signalbox ${command}`,
      background: BACKGROUND[command],
      async ready(site) {
        const args = [...command.split(' '), ...((await argumentsIn(folder)[command]?.(site)) ?? [])];
        return () => signalbox(site, args);
      },
    }));
}

export const commandsNotCalled = (): [string, string][] =>
  Object.entries(NOT_CALLED).map(([command, why]) => [`signalbox ${command}`, why]);
