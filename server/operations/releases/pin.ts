import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command, type CommandTx } from '../../access/command';
import { Refusal, notFound } from '../../domain/errors';
import { plainText } from '../../domain/json';
import type { Db } from '../../platform/database';
import { latestRelease, readConfiguration, saveConfiguration } from '../../policy/configuration';
import { AGENT_PINS, TOOL_PINS } from '../../policy/pins';

const KINDS = { agent: AGENT_PINS, tool: TOOL_PINS };

export const pinSchema = z.strictObject({
  kind: z.enum(['agent', 'tool']),
  id: z.uuid().describe('Of the agent or the tool'),
  version: plainText(200)
    .nullable()
    .describe('As the catalog shows it. Null lets it follow the registry again'),
});

export const pinnableSchema = z.object({
  kind: pinSchema.shape.kind,
  id: z.string(),
  name: z.string(),
  /** The oldest first. */
  versions: z.array(z.object({ id: z.string(), version: z.string(), active: z.boolean() })),
});
type Pinnable = z.infer<typeof pinnableSchema>;

/** The versions that can be called today. A tool has only the one that its server offers. */
function readPinnable(db: Db, id: string | null = null): Promise<Pinnable[]> {
  return db.$queryRaw`
    SELECT * FROM (
      SELECT 'agent' AS kind, a.id, a.name,
        json_agg(json_build_object('id', v.id, 'version', v.version, 'active', v.status = 'active') ORDER BY v.id) AS versions
      FROM "Agent" a JOIN "AgentVersion" v ON v."agentId" = a.id
      WHERE a.kind = 'agent' AND v.status <> 'retired'
        AND EXISTS (SELECT FROM "Capability" WHERE "versionId" = v.id AND NOT withdrawn) GROUP BY a.id
      UNION ALL
      SELECT 'tool', t.id, t.key,
        json_agg(json_build_object('id', v.id, 'version', v.number::text, 'active', true) ORDER BY v.number)
      FROM "Tool" t JOIN "ToolVersion" v ON v."toolId" = t.id AND v.digest = t."offeredDigest" GROUP BY t.id
    ) pinnable WHERE coalesce(id = ${id}::uuid, true) ORDER BY kind, name`;
}

export async function listPinnable(caller: Caller): Promise<{ items: Pinnable[] }> {
  demand(caller, 'releases.manage');
  return { items: await readPinnable(caller.platform.db) };
}

export function pinVersion(
  caller: Caller,
  { kind, id, version }: z.infer<typeof pinSchema>,
): Promise<{ key: string; version: number }> {
  return command(caller, 'releases.manage', async (tx) => {
    const saved = { key: id, authorId: caller.principal.id };
    if (version === null) {
      if (!(await readConfiguration(tx.db, KINDS[kind], await latestRelease(tx.db))).has(id))
        throw notFound('pin');
      return saveConfiguration(tx, KINDS[kind], { ...saved, body: null });
    }
    const [found] = await readPinnable(tx.db, id);
    if (found?.kind !== kind) throw notFound(kind);
    const versionId = found.versions.find((one) => one.version === version)?.id;
    if (!versionId)
      throw new Refusal(
        'invalid',
        `“${found.name}” has no version ${version} that can be called. It has ${found.versions.map((one) => one.version).join(', ')}.`,
      );
    return saveConfiguration(tx, KINDS[kind], { ...saved, body: { versionId } });
  });
}

/** Pins each agent that has no pin to its oldest active version, so that a newer one gets no live traffic. */
export async function pinAgents(tx: CommandTx, authorId: string): Promise<void> {
  const pins = await readConfiguration(tx.db, AGENT_PINS, await latestRelease(tx.db));
  for (const { kind, id, versions } of await readPinnable(tx.db)) {
    const versionId = versions.find(({ active }) => active)?.id;
    if (kind === 'agent' && versionId && !pins.has(id))
      await saveConfiguration(tx, AGENT_PINS, { key: id, body: { versionId }, authorId });
  }
}
