import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { ensureDeclared } from './declared';
import { relist } from './listing';
import { BUILTIN_SERVER, toolSettings } from './settings';
import { disconnectAll } from './wire/connections';

const RELIST_SECONDS = 60;
const CHECK_MS = 15_000;

/** Reads the operator's file now, so that a mistake in it stops start-up. Connections outlive the runs that drain. */
export function startTools(platform: Platform): void {
  toolSettings(platform);
  platform.closers.add(() => disconnectAll(platform));
}

/** Lists again the servers whose turn has come. Claiming them first keeps two workers from asking the same one. */
async function relistDue(platform: Platform): Promise<void> {
  const { db } = platform;
  const launchable = [...toolSettings(platform).commands.keys()];
  const due = await db.$queryRaw<{ id: string }[]>`
    UPDATE "ToolServer" SET "listedAt" = now() WHERE id IN (
      SELECT id FROM "ToolServer"
      WHERE "removedAt" IS NULL AND (transport = 'http' OR key = ANY(${launchable}))
        AND "listedAt" < now() - ${RELIST_SECONDS} * interval '1 second'
      ORDER BY "listedAt" LIMIT 50 FOR UPDATE SKIP LOCKED)
    RETURNING id`;
  await Promise.all(due.map(({ id }) => relist(platform, id)));
}

export function startToolUpkeep(platform: Platform): void {
  repeat(platform, 'tool listings', CHECK_MS, async () => {
    const inUse =
      toolSettings(platform).commands.size > 0 ||
      (await platform.db.toolServer.count({ where: { key: BUILTIN_SERVER } })) > 0;
    if (inUse) await ensureDeclared(platform);
    await relistDue(platform);
  });
}
