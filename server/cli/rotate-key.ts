import { loadConfig } from '../platform/config';
import { addSigningKey } from '../platform/crypto/keys';

export async function rotateKey(path = loadConfig(process.env).keyFile): Promise<void> {
  await addSigningKey(path);
  console.log(
    `Added a signing key to ${path}. Each process that reads this file signs with it within seconds.\n` +
      'Identity tokens get a new key too, and the old one is withdrawn once its tokens have expired.\n' +
      'Back the file up again, and give your auditors the new public key.',
  );
}
