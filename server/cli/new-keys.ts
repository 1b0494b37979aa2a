import { generateKeyFile, keyFileText, newKeyFile } from '../platform/crypto/keys';
import { StartupError } from '../platform/startup-error';

export async function newKeys(path: string): Promise<void> {
  if (path === '-') return void process.stdout.write(keyFileText(newKeyFile()));
  await generateKeyFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new StartupError(
      code === 'EEXIST'
        ? `${path} exists, and a database may depend on it. Nothing was changed.`
        : `${path} cannot be written (${code}).`,
    );
  });
  console.log(`Wrote ${path}. Give it to every process in SIGNALBOX_KEY_FILE, and back it up.`);
}
