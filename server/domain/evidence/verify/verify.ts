import {
  FILES,
  manifestSchema,
  manifestText,
  signatureSchema,
  type Manifest,
  type Signature,
} from '../bundle';
import { hashOf, newHash } from '../hash';
import { checkpointText, type Checkpoint } from '../log';
import { checkEvents, isRun, type Events } from './events';
import { FAULTS, type Fault, type Finding, type Flag, type Verification } from './findings';
import { checkPayloads } from './payloads';
import { checkProofs } from './proofs';
import { Unreadable, eachLine, jsonOf, readWhole, type BundleSource } from './source';
import { judgeSignature, type TrustedKeys } from './trust';

const FINDINGS_KEPT = 50;
/** What an operating system leaves in a folder or a zip of its own accord. */
const LITTER = /(^|\/)(__MACOSX\/|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/;

export interface Trust {
  keys: TrustedKeys;
  earlier?: Checkpoint;
  /** Called with the share that has been read, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** A bundle that was unpacked and zipped again lies in a folder of its own. */
function rooted(source: BundleSource): BundleSource {
  const names = source.names.filter((name) => !LITTER.test(name));
  const inner = names.includes(FILES.manifest)
    ? ''
    : names.find((name) => name.endsWith(`/${FILES.manifest}`));
  const folder = inner?.slice(0, -FILES.manifest.length) ?? '';
  return {
    names: names.map((name) => (name.startsWith(folder) ? name.slice(folder.length) : `../${name}`)),
    read: (name) => source.read(folder + name),
  };
}

async function checkSigned(
  keys: TrustedKeys,
  place: string,
  text: string,
  signed: Signature,
  flag: Flag,
): Promise<void> {
  const judged = await judgeSignature(keys, text, signed);
  if (judged === 'altered') flag(judged, place, 'It has been changed since it was signed.');
  if (judged === 'untrusted')
    flag(judged, place, `It is signed by a key that you did not give: ${signed.keyId}.`);
}

async function readManifest(
  source: BundleSource,
  { keys, earlier }: Trust,
  flag: Flag,
): Promise<Manifest | null> {
  const read = async (name: string): Promise<Uint8Array | null> => {
    if (source.names.includes(name)) return readWhole(source.read(name));
    flag('missing', name, 'The bundle has no such file.');
    return null;
  };
  const [bytes, signatureBytes] = [await read(FILES.manifest), await read(FILES.signature)];
  if (!bytes) return null;
  const signature = signatureBytes && signatureSchema.safeParse(jsonOf(signatureBytes)).data;
  if (signature) await checkSigned(keys, FILES.manifest, manifestText(hashOf(bytes)), signature, flag);
  else if (signatureBytes) flag('altered', FILES.signature, 'This is not a signature.');

  const manifest = manifestSchema.safeParse(jsonOf(bytes)).data;
  if (!manifest) {
    flag('altered', FILES.manifest, 'This is not a manifest of format 1.');
    return null;
  }
  await checkSigned(keys, 'the checkpoint', checkpointText(manifest.checkpoint), manifest.checkpoint, flag);
  if (manifest.checkpoint.epoch !== manifest.epochs.at(-1)?.number)
    flag('altered', FILES.manifest, 'Its list of restores does not end in the checkpoint’s epoch.');
  if (earlier) await checkSigned(keys, 'the earlier checkpoint', checkpointText(earlier), earlier, flag);
  return manifest;
}

type Check<T> = (chunks: AsyncIterable<Uint8Array>) => Promise<T>;

/** Returns a function that runs a check over one file, and compares the file with the manifest as it goes. */
function fileChecker(
  source: BundleSource,
  { files }: Manifest,
  { onProgress }: Trust,
  flag: Flag,
): <T>(name: string, check: Check<T>) => Promise<T | null> {
  const total = Object.values(files).reduce((sum, { bytes }) => sum + bytes, 1);
  let done = 0;
  return async (name, check) => {
    const hash = newHash();
    let bytes = 0;
    async function* chunks(): AsyncIterable<Uint8Array> {
      for await (const chunk of source.read(name)) {
        hash.update(chunk);
        bytes += chunk.length;
        onProgress?.(Math.min(1, (done += chunk.length) / total));
        yield chunk;
      }
    }
    try {
      if (!source.names.includes(name)) throw new Unreadable('The bundle has no such file.');
      const result = await check(chunks());
      const shortBy = (files[name]?.bytes ?? 0) - bytes;
      if (hash.digest('hex') === files[name]?.sha256) return result;
      // Whatever else was done to the events, their chains have already named it.
      if (name === FILES.events && shortBy > 0) flag('missing', name, `It is ${shortBy} bytes short.`);
      else flag('altered', name, 'It is not the file that was exported.');
      return result;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      flag(source.names.includes(name) ? 'altered' : 'missing', name, error.message);
      return null;
    }
  };
}

function checkCounts({ counts, openRuns }: Manifest, { count, streams }: Events, flag: Flag): void {
  const runs = [...streams.values()].filter(({ name }) => isRun(name));
  if (count === 0) flag('missing', FILES.events, 'The bundle is empty.');
  const found = { runs: runs.length, streams: streams.size, events: count };
  for (const kind of ['runs', 'streams', 'events'] as const) {
    if (found[kind] === counts[kind]) continue;
    const message = `The manifest counts ${counts[kind]} ${kind}, and there are ${found[kind]}.`;
    flag(found[kind] < counts[kind] ? 'missing' : 'altered', FILES.events, message);
  }
  const open = new Set(openRuns.map((id) => `run:${id}`));
  for (const { name, ended } of runs) {
    if (!ended && !open.has(name)) flag('missing', name, 'The run has no end, and is not listed as open.');
  }
}

async function check(source: BundleSource, trust: Trust, flag: Flag): Promise<Verification['summary']> {
  const twice = source.names.find((name, index) => source.names.indexOf(name) !== index);
  if (twice) flag('altered', twice, 'The zip holds two files of this name.');
  const manifest = await readManifest(source, trust, flag);
  if (!manifest) return null;
  const { earlier } = trust;
  const checkFile = fileChecker(source, manifest, trust, flag);
  const withContent = FILES.payloads in manifest.files;

  const events = await checkFile(FILES.events, (chunks) => checkEvents(chunks, withContent, flag));
  if (!events) return null;
  await checkFile(FILES.proofs, (chunks) => checkProofs(chunks, manifest, { ...events, earlier }, flag));
  checkCounts(manifest, events, flag);
  const content = withContent
    ? await checkFile(FILES.payloads, (chunks) =>
        checkPayloads(chunks, events, events.count < manifest.counts.events, flag),
      )
    : null;
  const checked: string[] = [FILES.manifest, FILES.signature, FILES.events, FILES.proofs, FILES.payloads];
  for (const name of Object.keys(manifest.files).filter((listed) => !checked.includes(listed)))
    await checkFile(name, (chunks) => eachLine(chunks, () => {}));

  const own = [FILES.manifest, FILES.signature, ...Object.keys(manifest.files)];
  return {
    runs: manifest.counts.runs,
    events: events.count,
    openRuns: manifest.openRuns.length,
    withheldRuns: manifest.withheldRuns,
    retiredRuns: [...events.retired.keys()].filter((name) => !events.streams.has(name)).length,
    payloads: content?.shown ?? 0,
    erasedPayloads: events.erasedCount + (content?.erasedSince ?? 0),
    period: manifest.period,
    checkpoint: manifest.checkpoint,
    epochs: manifest.epochs,
    earlier: earlier ?? null,
    otherFiles: source.names.filter((name) => !own.includes(name)),
  };
}

/** Judges a bundle with nothing but the keys that the reader trusts. The command, the file and the console share it. */
export async function verifyBundle(source: BundleSource, trust: Trust): Promise<Verification> {
  const findings: Finding[] = [];
  const faults = new Set<Fault>();
  let findingCount = 0;
  const summary = await check(rooted(source), trust, (fault, place, message) => {
    faults.add(fault);
    if (++findingCount <= FINDINGS_KEPT) findings.push({ fault, place, message });
  });
  const fault = FAULTS.find((one) => faults.has(one));
  return {
    verdict: fault ?? (summary?.erasedPayloads || summary?.retiredRuns ? 'erased' : 'whole'),
    findings,
    findingCount,
    summary,
  };
}
