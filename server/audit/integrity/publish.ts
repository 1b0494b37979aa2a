import { HOUR_MS } from '../../domain/durations';
import { actorOf } from '../../domain/event';
import { undoneBy } from '../../domain/evidence/epoch';
import type { Checkpoint } from '../../domain/evidence/log';
import { SYSTEM } from '../../domain/principal';
import { appendIn } from '../../evidence/append';
import { isBehind, readEpochs } from '../../evidence/log/epochs';
import { BrokenLog, checkedFrontier, readCheckpoint } from '../../evidence/log/tree';
import { keyIds } from '../../evidence/signing-key';
import { dispatchHold } from '../../platform/dispatch-hold';
import { rereadSigningKeys } from '../../platform/crypto/keys';
import { perPlatform, type Platform } from '../../platform/platform';
import { lockName, transaction } from '../../platform/transaction';
import { raiseAlert } from './alerts';
import { keptOutside, postOutside, writeOutside } from './outside';

const IDLE_MS = HOUR_MS;
const KEY_STREAM = 'log:keys';

const sent = perPlatform(() => ({
  folder: null as Checkpoint | null,
  webhook: null as Checkpoint | null,
  keyId: '',
}));

/** Null when the database's log has grown from this checkpoint, or a restore that is on record undid it. */
export async function mismatchWith(platform: Platform, kept: Checkpoint): Promise<string | null> {
  try {
    await checkedFrontier(platform, platform.db, kept);
    return null;
  } catch (error) {
    if (!(error instanceof BrokenLog)) throw error;
    if (undoneBy(kept, await readEpochs(platform.db))) return null;
    return `The log no longer matches the checkpoint of ${kept.time}, kept outside the database with ${kept.size} leaves. An older backup was restored, or the log was rewritten.`;
  }
}

/** Takes up a key that `signalbox rotate-key` added, and puts the change on record. */
async function followRotation(platform: Platform): Promise<void> {
  await rereadSigningKeys(platform.keys, platform.config.keyFile);
  const ids = keyIds(platform.keys);
  const keyId = ids.at(-1) ?? '';
  if (ids.length === 1 || sent(platform).keyId === keyId) return;
  await transaction(platform, async (tx) => {
    await lockName(tx, KEY_STREAM);
    if ((await tx.db.event.count({ where: { stream: KEY_STREAM } })) >= ids.length - 1) return;
    await appendIn(tx, KEY_STREAM, { type: 'log.key_rotated', data: { keyId } }, actorOf(SYSTEM));
  });
  sent(platform).keyId = keyId;
}

const isNews = (head: Checkpoint, last: Checkpoint | null): boolean =>
  head.root !== last?.root || Date.parse(head.time) - Date.parse(last.time) >= IDLE_MS;

async function toFolder(platform: Platform, head: Checkpoint): Promise<void> {
  const [kept] = await keptOutside(platform, 1);
  const problem = kept && (await mismatchWith(platform, kept));
  if (problem) await raiseAlert(platform, problem);
  // Its checkpoints would bury the one by which the next start knows that the database went back.
  if (problem && (await isBehind(platform, platform.db, kept))) {
    dispatchHold(platform).rewound = true;
    throw new Error('The database is behind the last checkpoint, so dispatch is stopped. Restart Signalbox.');
  }
  await writeOutside(platform, head);
}

/** Copies the newest checkpoint out of the database. What fails is tried again on the next pass. */
export async function publishCheckpoint(platform: Platform): Promise<void> {
  const { db, log } = platform;
  await followRotation(platform).catch((err: unknown) =>
    log.warn({ err }, 'The key file could not be read again'),
  );
  const head = await readCheckpoint(db);
  const last = sent(platform);
  const due = (['folder', 'webhook'] as const).filter((place) => head && isNews(head, last[place]));
  if (!head || due.length === 0) return;

  const failures: string[] = [];
  for (const place of due) {
    await (place === 'folder' ? toFolder : postOutside)(platform, head).then(
      () => (last[place] = head),
      (error: unknown) => failures.push(error instanceof Error ? error.message : String(error)),
    );
  }
  const publishError = failures.join(' ') || null;
  const state = { publishError, ...(!publishError && { publishedAt: new Date() }) };
  if (publishError && (await db.selfCheck.findFirst())?.publishError !== publishError)
    log.warn({ publishError }, 'A checkpoint could not be copied out of the database');
  await db.selfCheck.upsert({ where: { id: 1 }, create: { id: 1, ...state }, update: state });
}
