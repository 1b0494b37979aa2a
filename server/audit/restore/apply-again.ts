import { z } from 'zod';
import { DAY_MS } from '../../domain/durations';
import type { LostAction } from '../../domain/restore';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { transaction } from '../../platform/transaction';
import type { Entry, Journalled } from './entry';
import type { Findings } from './findings';
import { ACTION, JOURNALLED, readJournal } from './journal';

const PAGE = 500;
/** Against clocks that differ between the machines that wrote the journal. */
const MARGIN_MS = DAY_MS;

const actionSchema = z.object({ tier: z.int(), skill: z.string(), agentId: z.string(), key: z.string() });
const stepSchema = z.object({ key: z.string(), stepId: z.string(), capabilityId: z.string() });

/** Where the lost time begins. Entries of earlier epochs were dealt with by the restore that ended them. */
export interface Loss {
  epoch: number;
  sealedUntil: string | null;
}

async function absent(db: Db, entries: Entry[]): Promise<Entry[]> {
  const places = JSON.stringify(entries.map(({ stream, seq }) => ({ stream, seq })));
  const rows = await db.$queryRaw<{ hash: string }[]>`
    SELECT e.hash FROM json_to_recordset(${places}::text::json) AS p(stream text, seq int)
    JOIN "Event" e USING (stream, seq)`;
  const present = new Set(rows.map(({ hash }) => hash));
  return entries.filter(({ hash }) => !present.has(hash));
}

async function lostEntries(
  platform: Platform,
  loss: Loss,
): Promise<{ lost: Entry[]; unreadableLines: number }> {
  const from = loss.sealedUntil ? new Date(Date.parse(loss.sealedUntil) - MARGIN_MS).toISOString() : '';
  const lost = new Map<string, Entry>();
  const page: Entry[] = [];
  const sift = async (): Promise<void> => {
    // A process whose database went back in time may journal an event again, beside a row that lacks its change.
    for (const entry of await absent(platform.db, page.splice(0)))
      if (!lost.has(entry.hash)) lost.set(entry.hash, entry);
  };
  let unreadableLines = 0;
  for await (const entry of readJournal(platform, from.slice(0, 10))) {
    if (!entry) unreadableLines += 1;
    else if (entry.epoch >= loss.epoch && page.push(entry) === PAGE) await sift();
  }
  await sift();
  // Workers with folders of their own each have part of the journal, so the files' order is not the events'.
  return { lost: [...lost.values()].sort((a, b) => Date.parse(a.at) - Date.parse(b.at)), unreadableLines };
}

async function actionsIn(db: Db, entries: Entry[]): Promise<LostAction[]> {
  const runIds = entries.flatMap(({ runId }) => runId ?? []);
  const rows = await db.$queryRaw<{ id: string }[]>`SELECT id FROM "Run" WHERE id = ANY(${runIds}::uuid[])`;
  const kept = new Set(rows.map(({ id }) => id));
  return entries.map(({ at, runId, data, requestKey }) => {
    const { key: messageId, ...action } = actionSchema.parse(data);
    return {
      at,
      runId: runId ?? '',
      runKept: kept.has(runId ?? ''),
      keyed: Boolean(requestKey),
      messageId,
      ...action,
    };
  });
}

async function noteLostCalls(db: Db, entries: Entry[]): Promise<void> {
  const data = entries.flatMap(({ at: sentAt, data: sent, requestKey }) => {
    const { key: messageId, ...step } = stepSchema.parse(sent);
    return requestKey ? { requestKey, messageId, sentAt, ...step } : [];
  });
  await db.lostCall.createMany({ data, skipDuplicates: true });
}

/** One change that cannot be made must not keep the installation from starting. The next start tries it again. */
async function outcomeOf(
  platform: Platform,
  kind: Journalled,
  entry: Entry,
): Promise<Findings['changes'][number]['outcome']> {
  if (!kind.apply) return 'to_redo';
  try {
    return (await transaction(platform, async (tx) => kind.apply?.(tx, entry))) ? 'applied' : 'moot';
  } catch (err) {
    const { type, stream, at } = entry;
    platform.log.error({ err, type, stream, at }, 'A journalled change could not be applied again');
    return 'failed';
  }
}

/** Makes again, in their order, the journalled changes that the database lacks and that are not among `done`. */
export async function applyAgain(
  platform: Platform,
  loss: Loss,
  done: Findings['changes'],
): Promise<Pick<Findings, 'changes' | 'lostActions' | 'unreadableLines'>> {
  const { lost, unreadableLines } = await lostEntries(platform, loss);
  const changes = done.filter(({ outcome }) => outcome !== 'failed');
  const seen = new Set(changes.map(({ hash }) => hash));
  for (const entry of lost) {
    const kind = JOURNALLED[entry.type];
    if (!kind || entry.type === ACTION || seen.has(entry.hash)) continue;
    changes.push({ hash: entry.hash, what: kind.what, outcome: await outcomeOf(platform, kind, entry) });
  }
  const actions = lost.filter(({ type }) => type === ACTION);
  await noteLostCalls(platform.db, actions);
  return { changes, unreadableLines, lostActions: await actionsIn(platform.db, actions) };
}
