import type { NoticeKind } from '../domain/notice';
import { notify } from '../notices/notify';
import type { Db } from '../platform/database';
import type { Tx } from '../platform/transaction';

const SAYS = {
  agent_changed: { text: 'has a changed card that waits for you', query: '' },
  agent_cut_off: {
    text: 'has an instance that was cut off, because its calls kept failing',
    query: '?tab=health',
  },
} satisfies Partial<Record<NoticeKind, object>>;

/** The people who can manage a team's agents. */
export function ownersIn(db: Db, teamId: string): Promise<{ id: string; name: string }[]> {
  return db.principal.findMany({
    where: {
      kind: 'person',
      disabledAt: null,
      roles: { hasSome: ['owner', 'admin'] },
      OR: [{ teamId }, { otherTeamIds: { has: teamId } }, { roles: { has: 'admin' } }],
    },
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  });
}

/** When the owner has left, or is a key, everyone who could act is told. */
export async function tellOwner(tx: Tx, agentId: string, kind: keyof typeof SAYS): Promise<void> {
  const { name, ownerId, teamId } = await tx.db.agent.findUniqueOrThrow({ where: { id: agentId } });
  const ids = (await ownersIn(tx.db, teamId)).map(({ id }) => id);
  const { text, query } = SAYS[kind];
  await notify(tx, ids.includes(ownerId) ? [ownerId] : ids, {
    kind,
    text: `${name} ${text}.`,
    path: `/catalog/${agentId}${query}`,
  });
}
