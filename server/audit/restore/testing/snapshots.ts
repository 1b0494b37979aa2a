import { expect, test } from 'vitest';
import { seal } from '../../../evidence/log/seal';
import { migrate } from '../../../platform/migrate';
import { targetOf } from '../../../notices/webhook-call';
import { transaction } from '../../../platform/transaction';
import { tamper } from '../../../testing/evidence';
import { publishCheckpoint } from '../../integrity/publish';
import { writeJournal } from '../journal';
import { flush } from './backups';

/** These go on from a released restore, which changed the roles of `personOf()` again. */
export function snapshotTests(box, restart, personOf) {
  const status = () => box.admin.api.restore.status.query();

  test('a snapshot that is behind the outside checkpoint stops dispatch, and begins an epoch at the next start', async () => {
    const TABLES = ['Event', 'Leaf', 'LogHead', 'EventCursor', 'Principal', 'Webhook'];
    const locks = ['sealer', 'journal'].map(
      (name) => `SELECT pg_advisory_xact_lock(hashtextextended('cursor:${name}', 0))`,
    );
    const another = await box.admin.api.access.createKey.mutate({ name: 'Another', roles: ['requester'] });
    const hook = { name: 'Hook', url: 'http://127.0.0.1:1/old', queueKeys: ['none'] };
    const { id, secret } = await box.admin.api.notices.addWebhook.mutate(hook);
    await box.admin.api.access.changePerson.mutate({ id: personOf().id, roles: ['auditor'] });
    await flush(box);
    await tamper(box, ...locks, ...TABLES.map((table) => `CREATE TABLE "Old${table}" AS TABLE "${table}"`));
    await box.admin.api.access.revokeKey.mutate({ id: another.id });
    const url = 'http://127.0.0.1:1/new';
    await box.admin.api.notices.changeWebhook.mutate({ ...hook, id, url });
    const lost = await flush(box);
    const rewind = TABLES.flatMap((table) => [
      `DELETE FROM "${table}"`,
      `INSERT INTO "${table}" TABLE "Old${table}"`,
    ]);
    await tamper(box, ...locks, ...rewind);

    // The log grows past where it had been before anyone restarts.
    for (const role of ['lead', 'owner', 'operator']) await box.person([role]);
    expect((await seal(box.platform)).size).toBeGreaterThan(lost.size);
    await publishCheckpoint(box.platform);
    expect(await status()).toMatchObject({ stopped: true, mustRestart: true });
    await restart();

    expect(await status()).toMatchObject({
      stopped: true,
      mustRestart: false,
      restore: { backupAt: null, epoch: { number: 3, lost: { root: lost.root } } },
    });
    expect((await status()).restore.appliedAgain).toEqual([
      { what: 'Revoked API keys', count: 1 },
      { what: 'Changed webhooks', count: 1 },
    ]);
    expect(targetOf(box.platform, await box.platform.db.webhook.findUnique({ where: { id } }))).toEqual({
      url,
      secret,
    });
    // What the first restore applied again is not applied a third time, over a later change.
    expect((await box.signedIn(personOf().id)).caller.principal.roles).toEqual(['auditor']);
  });

  test('a snapshot that only the journal is ahead of is noticed too, and a plain restart is not taken for one', async () => {
    await flush(box);
    await box.admin.api.restore.release.mutate({ reason: 'Checked' });
    await restart();
    expect((await status()).stopped).toBe(false);

    const { id } = await box.admin.api.access.createKey.mutate({ name: 'Last', roles: ['requester'] });
    await flush(box);
    // The entry of a revocation that this database never had.
    await transaction(box.platform, (tx) =>
      writeJournal(tx, [
        {
          stream: `principal:${id}`,
          seq: 2,
          type: 'key.revoked',
          at: tx.now.toISOString(),
          runId: null,
          data: {},
        },
      ]),
    );
    await restart();
    expect(await status()).toMatchObject({
      stopped: true,
      restore: { epoch: { number: 4, lost: null }, appliedAgain: [{ what: 'Revoked API keys', count: 1 }] },
    });
  });

  test('a database that a newer version has opened is refused untouched', async () => {
    const { db, pool } = box.platform;
    await db.productVersion.updateMany({ data: { version: '99.0.0' } });
    await expect(migrate(pool)).rejects.toThrow('newer Signalbox (version 99.0.0');
    expect(await db.productVersion.findMany()).toMatchObject([{ version: '99.0.0' }]);

    await db.productVersion.deleteMany();
    await pool.query(
      `UPDATE _prisma_migrations SET migration_name = '9999_later' WHERE migration_name = '0003_guards'`,
    );
    await expect(migrate(pool)).rejects.toThrow('migration 9999_later');
    expect(await db.productVersion.count()).toBe(0);
  });
}
