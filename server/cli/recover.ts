import { z } from 'zod';
import { RECOVERY_MINUTES, recoveryToken } from '../access/local/recovery-token';
import { passwordLink } from '../domain/sign-in';
import { loadConfig } from '../platform/config';
import { readKeys } from '../platform/crypto/keys';
import { publicUrl } from '../platform/platform';
import { StartupError } from '../platform/startup-error';

export async function recover(typed: string, json: boolean): Promise<void> {
  const email = typed.trim().toLowerCase();
  if (!z.email().max(320).safeParse(email).success)
    throw new StartupError(`“${typed}” is not an e-mail address.`);
  const config = loadConfig(process.env);
  const url = passwordLink(
    publicUrl({ config }),
    recoveryToken(await readKeys(config.keyFile), email, Date.now()),
  );
  console.log(
    json
      ? JSON.stringify({ url })
      : `Open this link within ${RECOVERY_MINUTES} minutes. It works once, and makes ${email} an admin with a new password:\n  ${url}`,
  );
}
