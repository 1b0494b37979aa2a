import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { principalStream } from '../../access/principals';
import type { Download } from '../../domain/download';
import { toCsv } from '../../platform/csv';
import type { Action } from './actions';
import { takeInventory, type Filter } from './read';

const COLUMNS: Record<string, (action: Action) => string | number | null> = {
  Actor: ({ actorName }) => actorName,
  'Actor id': ({ actorId }) => actorId,
  Team: ({ teamName }) => teamName,
  Action: ({ name }) => name,
  'Action id': ({ key }) => key,
  Kind: ({ kind }) => kind,
  Server: ({ serverName }) => serverName,
  Version: ({ version }) => version,
  Tier: ({ tier }) => tier,
  'Data domains': ({ dataDomains }) => dataDomains.join('; '),
  'Who may trigger it': ({ triggeredBy }) => triggeredBy,
  'Use cases': ({ useCases }) => useCases.join('; '),
  Controls: ({ controls }) => controls.join('; '),
  Blocked: ({ blocked }) => blocked,
};

export async function exportInventory(caller: Caller, filter: Filter): Promise<Download> {
  const { at, release, actions } = await takeInventory(caller, filter);
  await command(caller, 'inventory.read', async (tx) => ({
    result: null,
    event: await tx.record(principalStream(caller.principal.id), {
      type: 'inventory.exported',
      data: { at, rows: actions.length },
    }),
  }));
  const rows = actions.map((action) => [...Object.values(COLUMNS).map((cell) => cell(action)), at, release]);
  return {
    fileName: `inventory-${at.slice(0, 10)}.csv`,
    body: Buffer.from(toCsv([[...Object.keys(COLUMNS), 'As of (UTC)', 'Release'], ...rows])),
  };
}
