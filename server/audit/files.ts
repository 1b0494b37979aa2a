import { createReadStream } from 'node:fs';
import { demand, type Caller } from '../access/caller';
import type { Download } from '../domain/download';
import { seal } from '../evidence/log/seal';
import { publicKeyText } from '../evidence/signing-key';
import { rereadSigningKeys } from '../platform/crypto/keys';
import { packagePath } from '../platform/package-path';

const VERIFIER = 'signalbox-verify.mjs';

export async function keyFile({ platform }: Caller): Promise<Download> {
  // A process that serves only the web has no other cause to notice a rotation.
  await rereadSigningKeys(platform.keys, platform.config.keyFile).catch(() => {});
  return { fileName: 'signalbox-key.pem', body: publicKeyText(platform.keys) };
}

export async function checkpointFile(caller: Caller): Promise<Download> {
  demand(caller, 'evidence.export');
  const checkpoint = await seal(caller.platform);
  return {
    fileName: `signalbox-checkpoint-${checkpoint.size}.json`,
    body: `${JSON.stringify(checkpoint)}\n`,
  };
}

export function verifierFile(): Promise<Download> {
  return Promise.resolve({ fileName: VERIFIER, body: createReadStream(packagePath('dist', VERIFIER)) });
}
