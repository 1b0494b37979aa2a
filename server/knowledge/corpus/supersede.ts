import type { CommandTx } from '../../access/command';
import { Refusal } from '../../domain/errors';
import { dayOf } from '../../domain/knowledge';
import type { Principal } from '../../domain/principal';
import type { Document } from '../../platform/generated/client';
import { demandManaged, documentStream } from './find';

type Successor = Pick<Document, 'key' | 'supersedes' | 'effectiveOn'>;

/** A mistyped id is refused, since it would leave the old document in force beside the new one. */
export async function checkSupersedes(
  { db }: CommandTx,
  principal: Principal,
  successor: Successor,
  before: string[],
): Promise<void> {
  const older = await db.document.findMany({ where: { key: { in: successor.supersedes } } });
  const unknown = successor.supersedes.find((key) => !older.some((document) => document.key === key));
  if (unknown) throw new Refusal('not_found', `It supersedes “${unknown}”, which is not in the corpus.`);
  for (const document of older) {
    if (!before.includes(document.key)) demandManaged(principal, document);
    if (document.effectiveOn > successor.effectiveOn)
      throw new Refusal(
        'invalid',
        `It cannot take effect before “${document.key}”, which it supersedes (${document.effectiveOn}).`,
      );
  }
  const behind = new Set(successor.supersedes);
  for (const key of behind) {
    if (key === successor.key) throw new Refusal('invalid', 'It would supersede itself.');
    for (const next of (await db.document.findUnique({ where: { key } }))?.supersedes ?? []) behind.add(next);
  }
}

/** A successor that was withdrawn before it took effect supersedes nothing. One that had taken effect still does. */
export const counts = ({ withdrawnAt, effectiveOn }: Document): boolean =>
  !withdrawnAt || effectiveOn <= dayOf(withdrawnAt);

/** Works out again when each of these documents is superseded. */
export async function settleSupersession(tx: CommandTx, keys: string[]): Promise<void> {
  for (const key of new Set(keys)) {
    const successors = await tx.db.document.findMany({
      where: { supersedes: { has: key } },
      orderBy: { effectiveOn: 'asc' },
    });
    const first = successors.find(counts);
    const supersededOn = first?.effectiveOn ?? null;
    const { supersededOn: was } = await tx.db.document.findUniqueOrThrow({ where: { key } });
    if (was === supersededOn) continue;
    await tx.db.document.update({ where: { key }, data: { supersededOn } });
    await tx.record(documentStream(key), {
      type: first ? 'document.superseded' : 'document.restored',
      data: first ? { key, supersededOn, by: first.key } : { key },
    });
  }
}
