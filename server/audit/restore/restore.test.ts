import { randomUUID } from 'node:crypto';
import { appendFileSync, cpSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { signIn } from '../../access/local/sign-in';
import { whatItProves } from '../../domain/evidence/verify/words';
import { storePayload } from '../../evidence/payloads';
import { MEMORY_SCOPE } from '../../knowledge/memory/item';
import { loadConfig } from '../../platform/config';
import { DEAD_QUEUE } from '../../platform/jobs';
import { transaction } from '../../platform/transaction';
import { newRunSchema } from '../../runs/start/request';
import { startRun } from '../../runs/start/start';
import { ON_POSTGRES, freshDatabase } from '../../testing/database';
import { addDocument } from '../../testing/documents';
import { download, tablesHolding, verify } from '../../testing/evidence';
import { restClient } from '../../testing/rest';
import { decide, useDesks } from '../../testing/reviews';
import { ENDED, chainOf, runsOf, useSkills } from '../../testing/runs';
import { startSignalbox, useSignalbox } from '../../testing/signalbox';
import { outsideOf } from '../integrity/outside';
import { backUp, flush, restoreFrom, rowsIn } from './testing/backups';
import { snapshotTests } from './testing/snapshots';

// One story: an installation is backed up, lives on, is lost, and is restored elsewhere. It starts embedded,
// so with TEST_DATABASE_URL this is the move to PostgreSQL.

const old = useSignalbox({ DATABASE_URL: '' });
const newDesk = useDesks(old);
const skill = useSkills(old);
const scratch = mkdtempSync(join(tmpdir(), 'signalbox-test-'));
const file = join(scratch, 'one.backup');
const box = {} as typeof old;
const PASSWORDS = ['the password before', 'the password afterwards'];
const runs = {};
const checkpoints = {};
let target, desk, ledger, notifier, key, person, stop, hold, reviewer;

async function restart() {
  await box.stop?.();
  Object.assign(box, await startSignalbox({ ...target.settings, SIGNALBOX_LOG_LEVEL: 'silent' }));
}
function remember(text) {
  return transaction(old.platform, async (tx) => {
    const [id, { id: payloadId }] = [
      randomUUID(),
      await storePayload(tx, { subject: 'Ann', text, source: '' }, MEMORY_SCOPE),
    ];
    const origin = { subjectKey: 'ann', useCaseKey: desk.key, teamId: desk.teamId, runId: id, caseId: id };
    const terms = { basis: 'consent', createdAt: tx.now, expiresAt: new Date(Date.now() + 3600_000) };
    return (await tx.db.memoryItem.create({ data: { id, payloadId, ...origin, ...terms } })).id;
  });
}
const status = () => box.admin.api.restore.status.query();
const read = (id) => box.admin.api.runs.get.query({ id });
const paidFor = ({ orderId }) => desk.agent.calls.filter(({ data }) => data.orderId === orderId).length;
/** A request with an Idempotency-Key. */
async function keyed(at, name, agent = desk.agent) {
  const input = { orderId: name, amount: 5 };
  const { caller } = await at.signedIn(desk.requester.id);
  const { id: runId } = await startRun(
    caller,
    newRunSchema.parse({ request: name, input, plan: chainOf(agent) }),
    { idempotencyKey: name },
  );
  return { runId, orderId: name, id: at === old && (await at.settled(runId)).reviews[0]?.id };
}
async function asked(runId, kind) {
  const open = async () =>
    (await read(runId)).reviews.find((one) => one.state === 'open' && one.kind === kind);
  await expect.poll(open).toBeDefined();
  return (await open()).id;
}

test('a running installation is backed up, and the backup is restored', async () => {
  const { api } = old.admin;
  desk = await newDesk({ agent: { costUsd: 0.25 } });
  await api.budgets.save.mutate({ scope: 'team', targetId: desk.teamId, period: 'month', limitUsd: 50 });
  ledger = await skill(() => 'Booked.', { riskTier: 2, idempotent: false });
  notifier = await skill(() => 'Found.');
  runs.paid = await desk.refund();
  runs.unpaid = await desk.refund();
  runs.chained = await desk.refund({ plan: chainOf(desk.agent, notifier, ledger) });
  runs.erased = await desk.refund({ text: 'Refund the marmalade' });
  runs.finished = await runsOf(old).run(chainOf(notifier), { request: 'Find the quince' });
  key = await api.access.createKey.mutate({ name: 'Script', roles: ['requester'] });
  const account = { name: 'Ann', email: 'ann@example.com', teamId: desk.teamId };
  person = await api.access.createPerson.mutate({
    ...account,
    roles: ['operator', 'lead'],
    password: PASSWORDS[0],
  });
  await addDocument(old.admin, 'KB-1', 'Damsons are never refunded.');
  const memory = await remember('Likes medlars');
  const entitlement = await old.admin.rest('POST', '/tools/entitlements', {
    tool: 'corpus.search',
    teamId: desk.teamId,
  });
  await old.platform.jobs.insert(DEAD_QUEUE, [{ data: { error: 'Stuck' } }]);
  checkpoints.kept = await flush(old);

  await backUp(old.platform.config, file);

  runs.later = await keyed(old, 'refund 7');
  for (const name of ['booking 1', 'booking 2']) await keyed(old, name, ledger);
  for (const { id, runId } of [runs.paid, runs.chained, runs.erased, runs.later]) {
    await decide(desk.reviewer, id);
    await desk.ended(runId);
  }
  for (const subject of ['marmalade', 'quince']) await api.evidence.erase.mutate({ subject });
  for (const call of [
    ['POST', '/knowledge/documents/KB-1/withdraw', { reason: 'confidential' }],
    ['DELETE', '/knowledge/documents/KB-1'],
    ['DELETE', `/memory/items/${memory}`],
    ['DELETE', `/tools/entitlements/${entitlement.body.id}`],
  ])
    expect((await old.admin.rest(...call)).status, call[1]).toBe(200);
  await api.access.changeKey.mutate({ id: key.id, useCaseKeys: [desk.key] });
  await api.access.revokeKey.mutate({ id: key.id });
  await api.access.changePerson.mutate({ id: person.id, roles: ['lead'], password: PASSWORDS[1] });
  stop = (
    await old.admin.rest('POST', '/stops', { scope: 'use_case', targetId: 'general', reason: 'Incident' })
  ).body;
  hold = await api.evidence.placeHold.mutate({ name: 'Lawsuit', teamId: desk.teamId });
  await desk.saveQueue({ name: 'Renamed' });
  checkpoints.lost = await flush(old);

  target = await freshDatabase({ empty: true });
  await restoreFrom(loadConfig(target.settings), file);
  // With no server running, this one is taken under the folder's lock.
  const copy = join(target.settings.SIGNALBOX_DATA_DIR, 'copy.backup');
  await backUp(loadConfig(target.settings), copy);
  expect({ ...(await rowsIn(copy)), Restore: [] }).toEqual(await rowsIn(file));

  await restart();
  expect([old, box].map(({ platform }) => Boolean(platform.embedded))).toEqual([true, !ON_POSTGRES]);
  expect((await box.admin.api.runs.deadLetters.query()).items).toMatchObject([{ error: 'Stuck' }]);
  expect((await read(runs.finished.id)).answer).toBe('Found.');
}, 240_000);
afterAll(async () => {
  await box.stop?.();
  await target?.remove();
  rmSync(scratch, { recursive: true });
});

describe('before it is released', () => {
  test('the backup and the restored keys are for their owner alone, and no copy is left behind', () => {
    for (const path of [file, `${file}.key`, box.platform.config.keyFile])
      expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(readdirSync(scratch)).toEqual(['one.backup', 'one.backup.key']);
    expect(readdirSync(old.platform.config.dataDir)).not.toContain('snapshot');
  });

  test('a second restore into the same place is refused', async () => {
    const again = restoreFrom(loadConfig(target.settings), file);
    await expect(again).rejects.toThrow(/not empty|already holds a database/);
  });

  test('it says that the journal is missing, and applies one that is copied in late', async () => {
    expect(await status()).toMatchObject({
      stopped: true,
      restore: { journalFound: false, appliedAgain: [] },
    });
    runs.early = await keyed(box, 'booking 1', ledger);
    const { folder } = outsideOf(box.platform);
    await box.platform.closers.close();
    cpSync(outsideOf(old.platform).folder, folder, { recursive: true });
    const [day] = readdirSync(join(folder, 'journal')).sort();
    appendFileSync(join(folder, 'journal', day), '{"at":"2027-01-01","type":"key.revoked","sealed":"cut sho');
    await restart();

    const { restore } = await status();
    expect(restore).toMatchObject({
      journalFound: true,
      unreadableLines: 1,
      unfinishedRuns: 5,
      voidedApprovals: 4,
    });
    expect(restore.toRedo).toEqual([{ what: 'Changes to the configuration', count: 1 }]);
  });

  test('erasures, revocations, stop switches and holds are in force again', async () => {
    for (const word of ['marmalade', 'quince', 'Damsons', 'medlars'])
      expect(await tablesHolding(box, word), word).toEqual([]);
    expect(await box.platform.db.document.findMany()).toMatchObject([{ withdrawnFor: 'confidential' }]);
    expect(await box.platform.db.entitlement.count()).toBe(0);
    const withKey = restClient(box.url, { authorization: `Bearer ${key.secret}` });
    expect((await withKey('GET', '/runs')).status).toBe(401);
    expect(await box.platform.db.principal.findUnique({ where: { id: key.id } })).toMatchObject({
      useCaseKeys: [desk.key],
    });
    expect((await restClient(box.url, desk.reviewer.headers)('GET', '/runs')).status).toBe(401);
    await expect(signIn(box.platform, 'ann@example.com', PASSWORDS[0])).rejects.toThrow('do not match');
    await signIn(box.platform, 'ann@example.com', PASSWORDS[1]);
    expect((await box.signedIn(person.id)).caller.principal.roles).toEqual(['lead']);
    expect(await box.platform.db.legalHold.findMany()).toMatchObject([{ id: hold.id, releasedAt: null }]);
    expect((await box.admin.rest('DELETE', `/stops/${stop.id}`)).status).toBe(200);
  });

  test('the actions of the lost time are listed, those of runs that it never knew included', async () => {
    const { lostActions, lostActionCount } = (await status()).restore;
    expect(lostActionCount).toBe(7);
    expect(lostActions.filter(({ runKept }) => !runKept)).toMatchObject([
      { runId: runs.later.runId, tier: 3, keyed: true },
      { tier: 2 },
      { tier: 2 },
    ]);
    const csv = (await box.admin.rest('GET', '/restore/actions')).body.toString();
    expect(csv).toContain(desk.agent.calls[0].messageId);
  });

  test('a budget is charged with what it spent in the lost time', async () => {
    const [[lost], [now]] = await Promise.all(
      [old, box].map(async ({ admin }) => (await admin.api.budgets.list.query()).items),
    );
    expect([now.spentUsd >= 1, now.spentUsd]).toEqual([true, lost.spentUsd]);
    expect((await status()).restore.appliedAgain).toContainEqual({
      what: 'Budgets charged with lost spend',
      count: 1,
    });
  });

  test('a pending approval is void, a new run waits, and only an operator may release', async () => {
    reviewer = await box.signedIn(desk.reviewer.id);
    await expect(decide(reviewer, runs.paid.id)).rejects.toThrow();
    const calls = notifier.calls.length;
    runs.fresh = await runsOf(box).start(chainOf(notifier, ledger));
    await flush(box);
    expect(await read(runs.fresh)).toMatchObject({ status: 'queued' });
    expect(notifier.calls).toHaveLength(calls);

    await expect(reviewer.api.restore.release.mutate({ reason: 'Mine' })).rejects.toThrow('does not allow');
    await (await box.person(['operator'])).api.restore.release.mutate({ reason: 'The old one is off' });
    expect(await status()).toMatchObject({ stopped: false, restore: { released: { by: 'operator' } } });
    await box.settled(runs.fresh, { status: /completed/ });
  });
});

describe('once it is released', () => {
  test('a refund that was paid after the backup is not paid again', async () => {
    const id = await asked(runs.paid.runId, 'unknown_outcome');
    expect(await reviewer.api.reviews.get.query({ id })).toMatchObject({
      why: expect.stringContaining('The journal shows that it was sent'),
      messageId: desk.agent.calls[0].messageId,
    });
    await decide(reviewer, id, { action: 'happened' });
    await box.settled(runs.paid.runId, { status: /completed/ });
    expect(paidFor(runs.paid)).toBe(1);
  });

  test('a request whose run was lost is not acted on again when it comes back with its key', async () => {
    const id = await asked((await keyed(box, 'refund 7')).runId, 'unknown_outcome');
    expect(await reviewer.api.reviews.get.query({ id })).toMatchObject({
      why: expect.stringContaining('The journal shows that it was sent'),
      messageId: desk.agent.calls.find(({ data }) => data.orderId === 'refund 7').messageId,
    });
    // The first came back before the journal was found. Neither needs an approval.
    for (const { runId } of [runs.early, await keyed(box, 'booking 2', ledger)])
      await asked(runId, 'unknown_outcome');
    await box.settled((await keyed(box, 'booking 3', ledger)).runId, { status: /completed/ });
    const booked = (name) => ledger.calls.filter(({ text }) => text.includes(name)).length;
    expect([paidFor(runs.later), booked('booking 1'), booked('booking 2')]).toEqual([1, 1, 1]);
  });

  test('a refund that was not paid needs a new approval, and then completes', async () => {
    const { runId } = runs.unpaid;
    await decide(reviewer, await asked(runId, 'unknown_outcome'), { action: 'did_not_happen' });
    const approval = await asked(runId, 'approval');
    expect(paidFor(runs.unpaid)).toBe(0);
    await decide(reviewer, approval);
    await box.settled(runId, { status: /completed/ });
    expect(paidFor(runs.unpaid)).toBe(1);
    expect(await runsOf(box).logOf(runId)).toContain('The database was restored');
  });

  test('a later action that needs no approval is asked about too, and a read is simply done', async () => {
    const { runId } = runs.chained;
    const [booked, found] = [ledger.calls.length, notifier.calls.length];
    const first = await asked(runId, 'unknown_outcome');
    await decide(reviewer, first, { action: 'happened' });
    await expect.poll(() => notifier.calls.length).toBe(found + 1);
    await decide(reviewer, await asked(runId, 'unknown_outcome'), { action: 'happened' });
    await box.settled(runId, { status: ENDED });
    expect([paidFor(runs.chained), ledger.calls.length]).toEqual([1, booked]);
  });

  test('an auditor sees an action that a person confirmed as taken, though its call is not on record', async () => {
    const actionsOf = async ({ runId }) => (await box.admin.api.evidence.run.query({ id: runId })).actions;
    const confirmed = {
      sent: true,
      outcome: 'Done, as a person confirmed',
      authority: expect.stringContaining('restore lost'),
    };
    expect(await actionsOf(runs.chained)).toMatchObject([
      { tier: 3, ...confirmed },
      { tier: 2, ...confirmed },
    ]);
    expect(await actionsOf(runs.unpaid)).toMatchObject([{ sent: false }, { sent: true, outcome: 'Done' }]);
    expect((await box.admin.rest('GET', '/evidence/reports/tier-3/csv')).body.toString()).toContain(
      runs.paid.runId,
    );
  });

  test('running a run from before the restore again asks first', async () => {
    const requester = await box.signedIn(desk.requester.id);
    const { id } = await requester.api.runs.rerun.mutate({ id: runs.chained.runId, stepId: 's3' });
    await asked(id, 'unknown_outcome');
  });

  test('a run that came back unfinished after its erasure ends', async () => {
    expect(await box.settled(runs.erased.runId, { status: ENDED })).toMatchObject({ reason: 'erased' });
    expect(paidFor(runs.erased)).toBe(1);
  });

  test('the evidence verifies, and tells of the restore', async () => {
    const { zip, files } = await download(box.admin, `/evidence/bundle?since=${checkpoints.kept.size}`);
    const whole = await verify(old, zip, { earlier: checkpoints.kept });
    expect(whole).toMatchObject({ said: '', verdict: 'erased', summary: { checkpoint: { epoch: 2 } } });
    expect(whatItProves(whole).join('\n')).toMatch(/but for any that a restore lost[^]*Epoch 2 began/);
    expect(files['report.html']).toContain('Epoch 2 began');

    const lost = await verify(old, zip, { earlier: checkpoints.lost });
    expect(lost).toMatchObject({ verdict: 'missing', said: expect.stringContaining('a restore lost') });
    await flush(box);
    expect((await box.admin.api.evidence.checkNow.mutate()).alerts).toEqual([]);
  });

  test('it can be backed up in turn while it runs', async () => {
    const next = join(scratch, 'two.backup');
    await backUp(box.platform.config, next);
    expect((await rowsIn(next)).LostCall).toHaveLength(3);
  });

  test('the restored tables are guarded as before', async () => {
    await expect(box.platform.pool.query('DELETE FROM "Event"')).rejects.toThrow('never changed');
    await expect(box.platform.pool.query('DELETE FROM "Team"')).rejects.toThrow('foreign key');
  });
});

describe('a database that was changed under it', () => snapshotTests(box, restart, () => person));
