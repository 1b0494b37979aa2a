import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { PRINCIPAL_INCLUDE, toPrincipal } from '../../access/principals';
import { notFound } from '../../domain/errors';
import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import { can } from '../../domain/roles';
import { appendIn } from '../../evidence/append';
import { notify } from '../../notices/notify';
import type { Platform } from '../../platform/platform';
import { transaction } from '../../platform/transaction';

export const LOG_STREAM = 'log:integrity';

/** Tells admins and auditors once of each problem, in the console, by e-mail and in the server's log. */
export async function raiseAlert(platform: Platform, problem: string): Promise<void> {
  await transaction(platform, async (tx) => {
    const [alert] = await tx.db.integrityAlert.createManyAndReturn({
      data: { problem, foundAt: tx.now },
      skipDuplicates: true,
    });
    if (!alert) return;
    platform.log.error({ problem }, 'The evidence failed its self-check');
    await appendIn(
      tx,
      LOG_STREAM,
      { type: 'log.mismatch', data: { alertId: alert.id, problem } },
      actorOf(SYSTEM),
    );
    const accounts = await tx.db.principal.findMany({
      where: { kind: 'person', roles: { hasSome: ['admin', 'auditor'] } },
      include: PRINCIPAL_INCLUDE,
    });
    const people = accounts
      .flatMap((row) => toPrincipal(row) ?? [])
      .filter((one) => can(one, 'evidence.oversee'));
    const text = `The evidence failed its self-check. ${problem}`;
    await notify(
      tx,
      people.map(({ id }) => id),
      { kind: 'integrity', text, path: '/evidence/integrity' },
    );
  });
}

/** Says that someone has looked into it. The alert stays on record. */
export function acknowledgeAlert(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'evidence.govern', async (tx) => {
    const { count } = await tx.db.integrityAlert.updateMany({
      where: { id, acknowledgedAt: null },
      data: { acknowledgedAt: tx.now },
    });
    if (count === 0) throw notFound('open alert');
    return {
      result: { id },
      event: await tx.record(LOG_STREAM, { type: 'log.acknowledged', data: { alertId: id } }),
    };
  });
}
