import type { Checkpoint } from '@/server/domain/evidence/log';
import { savedText } from '@/server/domain/evidence/verify/source';
import { readEarlierCheckpoint, readKeys } from '@/server/domain/evidence/verify/trust';
import type { Verification } from '@/server/domain/evidence/verify/findings';
import { verifyBundle } from '@/server/domain/evidence/verify/verify';
import { openZip } from '@/server/domain/evidence/verify/zip';

export interface Chosen {
  bundle: Blob;
  /** With none, this installation's own. */
  key?: Blob;
  checkpoint?: Blob;
}

const bytesOf = async (file: Blob): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

async function ownKey(): Promise<Blob> {
  const response = await fetch('/api/v1/evidence/key');
  if (!response.ok) throw new Error('This installation’s key could not be fetched. Choose a key file.');
  return response.blob();
}

export async function readCheckpoint(file: Blob): Promise<Checkpoint> {
  return readEarlierCheckpoint(savedText(await bytesOf(file)));
}

/** The verifier of the command line, on files that never leave the browser. */
export async function checkFiles(
  { bundle, key, checkpoint }: Chosen,
  onProgress: (share: number) => void,
): Promise<Verification> {
  if (!isSecureContext)
    throw new Error('A browser checks signatures only over HTTPS. Download the verifier instead.');
  const keys = await readKeys(savedText(await bytesOf(key ?? (await ownKey()))));
  const earlier = checkpoint && (await readCheckpoint(checkpoint));
  const source = await openZip({
    size: bundle.size,
    slice: (start, end) => bytesOf(bundle.slice(start, end)),
  });
  return verifyBundle(source, { keys, earlier, onProgress });
}
