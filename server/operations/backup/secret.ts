import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { StartupError } from '../../platform/startup-error';
import type { Secret } from './lock';

const SETTING = 'SIGNALBOX_BACKUP_PASSPHRASE';
const LEAST_LENGTH = 16;
const HOW_TO_GIVE = `with --passphrase-file or ${SETTING}`;

/** Where a backup that was given no passphrase has its own. */
export const keyPathOf = (backup: string): string => `${backup}.key`;

export const randomSecret = (): Secret => ({ is: 'random', text: randomBytes(32).toString('base64url') });

/** White space around it is dropped, as editors and shells add some. */
async function givenIn(
  file: string | undefined,
  environment: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (file === undefined) return environment[SETTING]?.trim() || undefined;
  const bytes = await readFile(file).catch(({ code }: NodeJS.ErrnoException) => {
    throw new StartupError(`The passphrase file ${file} cannot be read (${code}).`);
  });
  return new TextDecoder().decode(bytes).trim();
}

/** The passphrase to lock a new backup with. Without one, a backup to a file gets a key of its own. */
export async function chosenSecret(
  { file, piped }: { file: string | undefined; piped: boolean },
  environment: NodeJS.ProcessEnv,
): Promise<Secret | undefined> {
  const text = await givenIn(file, environment);
  if (text === undefined && piped)
    throw new StartupError(`A backup to standard output needs a passphrase. Give one ${HOW_TO_GIVE}.`);
  if (text !== undefined && text.length < LEAST_LENGTH)
    throw new StartupError(`The passphrase needs ${LEAST_LENGTH} characters or more.`);
  return text === undefined ? undefined : { is: 'chosen', text };
}

/** What opens a backup: the file that is named, or else its own key beside it, or else the setting. */
export async function secretFor(
  backup: string,
  file: string | undefined,
  environment: NodeJS.ProcessEnv,
): Promise<string> {
  const beside = keyPathOf(backup);
  const text = await givenIn(file ?? (existsSync(beside) ? beside : undefined), environment);
  if (text === undefined)
    throw new StartupError(
      `${backup} is encrypted. Put its key at ${beside}, or give its passphrase ${HOW_TO_GIVE}.`,
    );
  return text;
}
