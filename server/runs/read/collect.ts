import type { Caller } from '../../access/caller';
import { COLLECTED_ANSWER_MS } from '../../domain/evidence/retention';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import type { FoundRun } from './find';

/** Where only digests are kept, an answer outlives its run until the requester has had it. This says that they have. */
export async function noteCollected({ platform, principal }: Caller, run: FoundRun): Promise<void> {
  const { id, useCaseKey, endedAt, principalId } = run;
  if (!endedAt || principalId !== principal.id) return;
  const useCases = await configurationAt(platform, USE_CASES, await currentRelease(platform));
  if (!useCases.get(useCaseKey)?.body.retention.digestsOnly) return;
  const now = new Date();
  await platform.db.$executeRaw`
    INSERT INTO "Expiry" AS x ("runId", "useCaseKey", next, "endedAt", "notBefore", "collectedAt")
    VALUES (${id}::uuid, ${useCaseKey}, 'content', ${endedAt}, ${now}, ${now})
    ON CONFLICT ("runId") DO UPDATE SET "collectedAt" = excluded."collectedAt",
      "notBefore" = least(x."notBefore", ${new Date(now.getTime() + COLLECTED_ANSWER_MS)})
    WHERE x."collectedAt" IS NULL`;
}
