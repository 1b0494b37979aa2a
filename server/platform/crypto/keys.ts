import { createHash, generateKeyPairSync, hkdfSync, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, realpath, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import type { PrismaClient } from '../generated/client';
import { StartupError } from '../startup-error';

export const keyFileSchema = z.object({
  format: z.literal(1),
  /** 32 random bytes in base64, from which the encryption and session keys derive. */
  secret: z.base64().length(44),
  /** Ed25519 private keys in PKCS #8 PEM. The last one signs. */
  signingKeys: z.array(z.string()).min(1),
  /** When the last one was added. */
  rotatedAt: z.iso.datetime().optional(),
});
export type KeyFile = z.infer<typeof keyFileSchema>;

export interface Keys {
  fingerprint: string;
  encryption: Buffer;
  mac: Buffer;
  session: string;
  signingKeys: string[];
  rotatedAt?: string;
}

/** Loads the keys that belong to this database. They are generated only for a new one. */
export function loadKeys(db: PrismaClient, path: string): Promise<Keys> {
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`LOCK TABLE "Installation" IN EXCLUSIVE MODE`;
    const installation = await tx.installation.findFirst();
    if (!existsSync(path)) {
      if (installation) throw keyError(path, 'does not exist, and this database cannot be read without it');
      await generateKeyFile(path);
    }
    const keys = derive(await readKeyFile(path));
    if (!installation) await tx.installation.create({ data: { id: 1, keyFingerprint: keys.fingerprint } });
    else if (installation.keyFingerprint !== keys.fingerprint)
      throw keyError(path, 'belongs to another database');
    return keys;
  });
}

export function keyError(path: string, problem: string): StartupError {
  return new StartupError(`The key file ${path} ${problem}. Set SIGNALBOX_KEY_FILE to the right one.`);
}

function newSigningKey(): string {
  return generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}

export const keyFileText = (file: KeyFile): string => `${JSON.stringify(file, null, 2)}\n`;

export function newKeyFile(): KeyFile {
  return { format: 1, secret: randomBytes(32).toString('base64'), signingKeys: [newSigningKey()] };
}

function writeKeyFile(path: string, file: KeyFile): Promise<void> {
  return writeFile(path, keyFileText(file), { mode: 0o600, flag: 'wx', flush: true });
}

export async function generateKeyFile(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeKeyFile(path, newKeyFile());
}

/** Adds a signing key. The old ones stay, to check what they signed. The file is replaced in one step. */
export async function addSigningKey(path: string): Promise<void> {
  const file = await readKeyFile(path);
  const signingKeys = [...file.signingKeys, newSigningKey()];
  await replaceKeyFile(path, { ...file, signingKeys, rotatedAt: new Date().toISOString() });
}

export async function replaceKeyFile(path: string, file: KeyFile): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const target = existsSync(path) ? await realpath(path) : path;
  const next = `${target}.${randomBytes(6).toString('hex')}`;
  await writeKeyFile(next, file);
  await rename(next, target);
}

/** For a command that needs no database. */
export const readKeys = async (path: string): Promise<Keys> => derive(await readKeyFile(path));

export const fingerprintOf = (file: KeyFile): string => derive(file).fingerprint;

/** Takes up signing keys that were added to the file since it was loaded. */
export async function rereadSigningKeys(keys: Keys, path: string): Promise<void> {
  const read = derive(await readKeyFile(path));
  if (read.fingerprint !== keys.fingerprint) throw keyError(path, 'belongs to another database');
  if (read.signingKeys.join() !== keys.signingKeys.join()) keys.signingKeys = read.signingKeys;
  keys.rotatedAt = read.rotatedAt;
}

export async function readKeyFile(path: string): Promise<KeyFile> {
  try {
    return keyFileSchema.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
  } catch {
    throw keyError(path, 'cannot be read as a Signalbox key file');
  }
}

function derive({ secret, signingKeys, rotatedAt }: KeyFile): Keys {
  const keyFor = (purpose: string): Buffer =>
    Buffer.from(hkdfSync('sha256', Buffer.from(secret, 'base64'), '', purpose, 32));
  return {
    fingerprint: createHash('sha256').update(keyFor('fingerprint')).digest('hex'),
    encryption: keyFor('encryption'),
    mac: keyFor('mac'),
    session: keyFor('session').toString('base64url'),
    signingKeys,
    rotatedAt,
  };
}
