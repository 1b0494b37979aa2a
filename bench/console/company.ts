import { randomUUID } from 'node:crypto';
import { IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { companyOf } from '../../examples/company/company';
import { createDice } from '../../examples/company/data/dice';
import { installCast } from '../../examples/company/history/cast';
import { playMemories } from '../../examples/company/history/memories';
import { play, settled, type Stage } from '../../examples/company/history/play';
import { anyRequest } from '../../examples/company/history/requests';
import { reviewRun } from '../../examples/company/history/reviewing';
import { adminOf, callerFor } from '../../examples/company/install/people';
import type { Caller } from '../../server/access/caller';
import { command } from '../../server/access/command';
import { insertPerson } from '../../server/access/people';
import { appRouter } from '../../server/api/router';
import type { Role } from '../../server/domain/roles';
import { bucketOf } from '../../server/insights/buckets';
import { publicUrl, type Platform } from '../../server/platform/platform';
import { startRun } from '../../server/runs/start/start';

export const TEAMS = 50;
export const USE_CASES = 12;
export const QUEUES = 6;
export const REQUESTERS = 5;
export const REVIEWERS = 2;
/** Each original has a bucket of this length to itself, so that the rollups hold its facts apart. */
export const SLOT_MINUTES = 240;
const ORIGINALS = 150;
const AT_ONCE = 15;
export const REFUND = 'Refund $1 on order ORD-1022';

/** Leads the smallest team, and reviews and owns agents there. */
export const MEMBER = { email: `lead-${TEAMS - 1}-0@example.com`, password: 'the smallest team’s lead' };

type Api = ReturnType<typeof appRouter.createCaller>;

export function apiOf(caller: Caller): Api {
  const request = new IncomingMessage(new Socket());
  return appRouter.createCaller({ platform: caller.platform, request, authenticate: async () => caller });
}

export async function until(what: string, holds: () => Promise<unknown>): Promise<void> {
  for (const deadline = Date.now() + 300_000; !(await holds()); await sleep(200))
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
}

async function addTeams(admin: Caller): Promise<void> {
  const api = apiOf(admin);
  const staff: [Role[], number][] = [
    [['lead', 'reviewer', 'owner'], 1],
    [['reviewer'], REVIEWERS],
    [['requester'], REQUESTERS],
  ];
  for (let team = 0; team < TEAMS; team++) {
    const { id: teamId } = await api.access.createTeam({ name: `Team ${team}` });
    await api.budgets.save({ scope: 'team', targetId: teamId, period: 'month', limitUsd: 10_000 });
    const people = staff.flatMap(([roles, count]) =>
      Array.from({ length: count }, (_, n) => {
        const name = `${roles[0]}-${team}-${n}`;
        return { name, email: `${name}@example.com`, roles, teamId };
      }),
    );
    // Hashing a password for each would take longer than the rest of the load.
    for (const person of people) {
      if (person.email === MEMBER.email) await api.access.createPerson({ ...person, ...MEMBER });
      else await command(admin, 'access.manage', (tx) => insertPerson(tx, person, ''));
    }
  }
}

async function addPolicies(api: Api): Promise<void> {
  // The copies share their originals' payloads, which must not expire.
  const retention = { content: { days: 800 }, action: { days: 800 } };
  for (const key of ['daily-work', ...Array.from({ length: USE_CASES }, (_, n) => `case-${n}`)])
    await api.policy.saveUseCase({ key, name: key, retention });
  for (let n = 0; n < QUEUES; n++) await api.queues.save({ key: `queue-${n}`, name: `Queue ${n}` });
}

async function playOriginals(stage: Stage): Promise<void> {
  const last = bucketOf(Date.now(), SLOT_MINUTES);
  for (let first = 0; first < ORIGINALS; first += AT_ONCE) {
    const played = await Promise.all(
      Array.from({ length: AT_ONCE }, async (_, place) => {
        const n = first + place;
        const dice = createDice(`original-${n}`);
        const at = last - (ORIGINALS + 1 - n) * SLOT_MINUTES * 60_000 + 60_000;
        return { id: await play(stage, anyRequest(dice), Date.now() - at, `original-${n}`), at, dice };
      }),
    );
    const ids = played.map(({ id }) => id);
    await settled(stage, ids);
    // One at a time, since a reviewer holds one item at a time.
    for (const { id, at, dice } of played)
      await reviewRun(
        stage.cast,
        id,
        dice,
        Date.now() - at - Math.round(60_000 * (3 + 200 * dice.next() ** 4)),
      );
    await settled(stage, ids);
  }
}

/** A candidate that had a canary and was rolled back, so that those screens have something to show. */
async function addRollback({ db }: Platform, api: Api): Promise<void> {
  await api.releases.saveThresholds({ maxRegressions: 500 });
  await api.releases.open({ name: 'Trial' });
  const { baseId } = await db.candidate.findFirstOrThrow();
  await api.policy.saveUseCase({ key: 'general', name: 'General', priorityMode: 'fast_cheap' });
  await api.releases.evaluate({});
  await until('the evaluation', () => db.candidate.count({ where: { evaluatingUntil: null } }));
  await api.releases.startCanary({});
  await api.releases.rollBack({ to: baseId, reason: 'To have a rollback.' });
}

/** Whatever reads the events has read them all. The canary's fold rests between canaries. */
async function folded({ pool }: Platform): Promise<boolean> {
  const { rowCount } = await pool.query(`
    SELECT FROM "EventCursor" WHERE name NOT LIKE 'canary%'
    AND (position->>'next')::bigint <= (SELECT max(id) FROM "Event" WHERE "runId" IS NOT NULL)`);
  return rowCount === 0;
}

/** Grows the example company through the product's own functions, and drives the runs that will be copied. */
export async function growCompany(platform: Platform): Promise<void> {
  const company = companyOf(platform);
  const admin = await adminOf(platform, company);
  const api = apiOf(admin);
  const stage = {
    platform,
    cast: await installCast(platform, company),
    signal: new AbortController().signal,
  };
  await addPolicies(api);
  await playMemories(stage, company);
  await playOriginals(stage);
  await addRollback(platform, api);
  await addTeams(admin);
  // It is told of a queue that has no items, and so is never called.
  await api.queues.save({ key: 'idle', name: 'Idle' });
  await api.notices.addWebhook({ name: 'Idle', url: `${publicUrl(platform)}/idle`, queueKeys: ['idle'] });
  await api.queues.save({ key: 'general', name: 'General', seedRate: 0 });
  const requester = await callerFor(
    platform,
    company.signIns.find(({ key }) => key === 'requester')?.id ?? '',
  );
  await startRun(requester, { request: REFUND });
  await until('a review', () => platform.db.review.count({ where: { queueKey: 'general', state: 'open' } }));
  await platform.db.evidenceExport.create({
    data: { id: randomUUID(), principalId: admin.principal.id, logSize: 0, runs: 0, createdAt: new Date() },
  });
  await until('the folds', () => folded(platform));
}
