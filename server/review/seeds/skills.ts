import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { visibleAgents } from '../../access/visibility';
import { jsonObjectSchema } from '../../domain/json';
import type { Principal } from '../../domain/principal';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { currentQueues } from '../queues/configuration';
import { demandQueue } from '../queues/manage';
import { readSnapshots } from '../snapshot';

export const seedSkillSchema = z.object({
  key: z.string(),
  name: z.string(),
  agentName: z.string(),
  inputSchema: jsonObjectSchema.nullable(),
  /** The steps that come before it in the queue, for each of which a case needs evidence. Null when unknown. */
  usualSteps: z.array(z.string()).nullable(),
});

export async function skillsFor(
  db: Db,
  principal: Principal,
  key?: string,
): Promise<z.infer<typeof seedSkillSchema>[]> {
  const rows = await db.capability.findMany({
    where: {
      key,
      tier: key ? undefined : { gte: 2 },
      withdrawn: false,
      agent: visibleAgents(principal),
      version: { status: { not: 'retired' } },
    },
    select: { key: true, name: true, inputSchema: true, agent: { select: { name: true } } },
    orderBy: [{ tier: 'desc' }, { name: 'asc' }],
    take: 500,
  });
  return rows.map((row) => seedSkillSchema.parse({ ...row, agentName: row.agent.name, usualSteps: null }));
}

/** The tier 2 and 3 skills that a case can be written for. */
export async function listSeedSkills(
  caller: Caller,
  queueKey?: string,
): Promise<z.infer<typeof seedSkillSchema>[]> {
  demand(caller, 'queues.manage');
  const { platform, principal } = caller;
  const skills = await skillsFor(platform.db, principal);
  if (queueKey === undefined) return skills;
  demandQueue(principal, await currentQueues(platform), queueKey);
  const steps = await usualSteps(
    platform,
    queueKey,
    skills.map(({ key }) => key),
  );
  return skills.map((skill) => ({ ...skill, usualSteps: steps.get(skill.key) ?? null }));
}

/** By skill id, the steps of evidence on the queue's latest closed proposal of that skill. */
export async function usualSteps(
  { db, keys }: Platform,
  queueKey: string,
  skillKeys: string[],
): Promise<Map<string, string[]>> {
  const latest = await db.$queryRaw<{ snapshotId: string }[]>`
    SELECT DISTINCT ON (c.key) r."snapshotId" FROM "Capability" c, LATERAL (
      SELECT "snapshotId", "closedAt" FROM "Review"
      WHERE "queueKey" = ${queueKey} AND "capabilityId" = c.id AND "closedAt" IS NOT NULL AND kind = 'approval' AND "coversId" IS NULL
      ORDER BY "closedAt" DESC LIMIT 1) r
    WHERE c.key = ANY(${skillKeys}::text[]) ORDER BY c.key, r."closedAt" DESC`;
  const calls = [...(await readSnapshots(db, keys, latest)).values()].flatMap(({ call }) => call ?? []);
  return new Map(calls.map(({ capability, basis }) => [capability.key, basis.map((step) => step.skillName)]));
}
