import { z } from 'zod';
import type { Caller } from '../access/caller';
import { command } from '../access/command';
import { loadPrincipal } from '../access/principals';
import { Refusal } from '../domain/errors';
import { definitionSchema } from '../domain/tool';
import { demandManager, lockTool, mayManage, toolStream } from './ownership';
import { storeTerms, termsChangeSchema, termsFor } from './terms';

export const toolChangeSchema = termsChangeSchema.extend({ id: z.uuid(), ownerId: z.uuid().optional() });

export function changeTool(
  caller: Caller,
  { id, ownerId, ...changes }: z.infer<typeof toolChangeSchema>,
): Promise<{ id: string }> {
  return command(caller, 'tools.manage', async (tx) => {
    const tool = await lockTool(tx, caller.principal, { id });
    demandManager(caller.principal, tool.server);
    const [current] = tool.versions;
    if (!current) throw new Refusal('conflict', 'Accept the tool first.');
    if (ownerId && ownerId !== tool.ownerId) {
      const owner = await loadPrincipal(tx.db, ownerId);
      if (!owner || !mayManage(owner, tool.server))
        throw new Refusal(
          'invalid',
          'The owner must be an admin, or have the owner role in the server’s team.',
        );
      await tx.db.tool.update({ where: { id }, data: { ownerId } });
    }
    const terms = termsFor(tool, definitionSchema.parse(current.definition), changes);
    const data = { key: tool.key, ownerId, ...(await storeTerms(tx, id, terms)) };
    return { result: { id }, event: await tx.record(toolStream(id), { type: 'tool.updated', data }) };
  });
}
