import { createReadStream } from 'node:fs';
import { open, readFile, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Unreadable, savedText, type BundleSource } from '../domain/evidence/verify/source';
import { readEarlierCheckpoint, readKeys } from '../domain/evidence/verify/trust';
import { isWhole, type Verification } from '../domain/evidence/verify/findings';
import { verifyBundle, type Trust } from '../domain/evidence/verify/verify';
import { HEADLINES, whatItProves } from '../domain/evidence/verify/words';
import { openZip } from '../domain/evidence/verify/zip';

export interface VerifyOptions {
  key: string;
  checkpoint?: string;
  json?: boolean;
}

async function folderSource(path: string): Promise<BundleSource> {
  const entries = await readdir(path, { withFileTypes: true });
  return {
    names: entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name),
    read: (name) => createReadStream(join(path, name)),
  };
}

async function verifyPath(path: string, trust: Trust): Promise<Verification> {
  const found = await stat(path);
  if (found.isDirectory()) return verifyBundle(await folderSource(path), trust);
  const file = await open(path);
  async function slice(start: number, end: number): Promise<Uint8Array> {
    const { buffer, bytesRead } = await file.read(new Uint8Array(end - start), 0, end - start, start);
    return buffer.subarray(0, bytesRead);
  }
  try {
    return await verifyBundle(await openZip({ size: found.size, slice }), trust);
  } finally {
    await file.close();
  }
}

function describe(verification: Verification): string {
  const { verdict, findings, findingCount } = verification;
  const lines = [
    ...findings.map(({ fault, place, message }) => `${fault}: ${place}: ${message}`),
    ...(findingCount > findings.length ? [`and ${findingCount - findings.length} more`] : []),
    ...whatItProves(verification),
  ];
  // A bundle's own words must not be able to move the cursor and write over the verdict.
  return [HEADLINES[verdict], ...lines.map((line) => `  ${line.replace(/\p{Cc}/gu, '?')}`)].join('\n');
}

export async function verify(path: string, { key, checkpoint, json }: VerifyOptions): Promise<void> {
  const textOf = async (file: string): Promise<string> => savedText(await readFile(file));
  try {
    const keys = await readKeys(await textOf(key));
    const earlier = checkpoint ? readEarlierCheckpoint(await textOf(checkpoint)) : undefined;
    const verification = await verifyPath(path, { keys, earlier });
    console.log(json ? JSON.stringify(verification) : describe(verification));
    process.exitCode = isWhole(verification) ? 0 : 1;
  } catch (error) {
    if (!(error instanceof Unreadable || (error instanceof Error && 'syscall' in error))) throw error;
    const message = `Cannot verify ${path}. ${error.message}`;
    if (json) console.log(JSON.stringify({ error: message }));
    console.error(message);
    process.exitCode = 2;
  }
}
