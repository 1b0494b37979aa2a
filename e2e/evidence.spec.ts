import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createTRPCClient, httpLink } from '@trpc/client';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { registerTestAgent } from '../server/testing/agents';
import { spawnSignalbox } from '../server/testing/process';
import { restClient } from '../server/testing/rest';
import { expect, expectAccessible, expectFitsPhone, fillSignIn, test } from './harness/fixtures';

const PASSWORD = 'a long enough password';
const REFUND = {
  type: 'object',
  properties: { orderId: { type: 'string' }, amount: { type: 'number' } },
  required: ['orderId', 'amount'],
};

async function check(page) {
  await expectAccessible(page);
  await expectFitsPhone(page);
}

/** A browser would drop a cookie from 120 days ago as expired, so this signs in without one. */
async function headersOf(url, email) {
  const cookiesOf = (response) =>
    response.headers
      .getSetCookie()
      .map((line) => line.split(';')[0])
      .join('; ');
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const [id] = Object.keys(await (await fetch(`${url}/api/auth/providers`)).json());
  const signedIn = await fetch(`${url}/api/auth/callback/${id}`, {
    ...{ method: 'POST', redirect: 'manual', headers: { cookie: cookiesOf(csrf) } },
    body: new URLSearchParams({ ...(await csrf.json()), email, password: PASSWORD }),
  });
  return { cookie: cookiesOf(signedIn) };
}

/** Has a refund asked for, approved and paid in an installation whose clock is 120 days behind. */
async function refundInThePast(settings) {
  const clock = {
    DAYS_AGO: '120',
    NODE_OPTIONS: `--import=${new URL('harness/days-ago.js', import.meta.url)}`,
  };
  const program = spawnSignalbox(['serve'], { ...settings, ...clock });
  const agents = [];
  try {
    const { url, rest } = await program.ready;
    const { teamId } = (await rest('GET', '/me')).body;
    for (const [name, role] of [
      ['Rita', 'requester'],
      ['Vera', 'reviewer'],
      ['Audrey', 'auditor'],
    ]) {
      const grants = role === 'auditor' ? ['content.read'] : [];
      await rest('POST', '/people', {
        name,
        email: `${role}@example.com`,
        password: PASSWORD,
        roles: [role],
        teamId,
        grants,
      });
    }
    const found = {
      text: 'The parcel was crushed.',
      report: { sources: [{ id: 'returns-policy', title: 'Returns policy' }] },
    };
    agents.push(
      await registerTestAgent(rest, {
        name: 'Orders',
        skills: [{ id: 'look', name: 'Look up order' }],
        handler: () => found,
      }),
      await registerTestAgent(
        rest,
        {
          name: 'Payments',
          skills: [{ id: 'refund', name: 'Issue refund', input: REFUND }],
          handler: () => 'Refunded.',
        },
        { riskTier: 3, idempotent: false },
      ),
    );
    const requester = restClient(url, await headersOf(url, 'requester@example.com'));
    const headers = await headersOf(url, 'reviewer@example.com');
    const reviewer = createTRPCClient({ links: [httpLink({ url: `${url}/api/trpc`, headers })] });
    const look = { id: 'look', capability: 'look' };
    await requester('POST', '/runs', { request: 'Where is ORD-6?', plan: { steps: [look] } });
    const { body } = await requester('POST', '/runs', {
      request: 'Please refund ORD-7',
      input: { orderId: 'ORD-7', amount: 184.5 },
      plan: { steps: [look, { id: 'pay', capability: 'refund', after: ['look'] }] },
    });
    const run = async () => (await requester('GET', `/runs/${body.id}?waitSeconds=30`)).body;
    await reviewer.reviews.decide.mutate({ id: (await run()).reviews[0].id, choice: { action: 'approve' } });
    await expect.poll(async () => (await run()).status).toBe('completed');
    // Expiry is scheduled from the events a few seconds later, and a search brings that forward.
    await rest('GET', '/evidence/search');
    return body.id;
  } finally {
    await Promise.all([program, ...agents].map((one) => one.stop()));
  }
}

test('120 days after a refund, an auditor samples it, sees who approved what, exports it and verifies the file', async ({
  page,
}) => {
  test.slow();
  const settings = { SIGNALBOX_DATA_DIR: mkdtempSync(join(tmpdir(), 'signalbox-e2e-')) };
  const runId = await refundInThePast(settings);
  const program = spawnSignalbox(['serve'], settings);
  try {
    const { url, rest } = await program.ready;
    await expect.poll(async () => (await rest('GET', `/runs/${runId}/story`)).body.erased).toBeGreaterThan(0);
    await page.goto(`${url}/evidence`);
    await fillSignIn(page, 'auditor@example.com', PASSWORD);
    await page.getByLabel('Tier').selectOption('3');
    await page.getByRole('button', { name: 'Sample' }).click();
    await page.getByLabel('Runs to draw').fill('1');
    await page.getByRole('button', { name: 'Draw' }).click();
    await expect(page.getByRole('search')).toContainText(/Sample of 1.*1 run/);
    await check(page);
    await page.getByRole('link', { name: 'Issue refund' }).click();

    await expect(page.getByRole('region', { name: 'Request', exact: true })).toContainText(
      'Expired or erased',
    );
    await expect(page.getByRole('region', { name: 'Issue refund' })).toContainText(
      /Approved by Vera.*Amount184\.5/,
    );
    await expect(page.getByRole('region', { name: 'What Vera was shown' })).toContainText(
      /Please refund ORD-7.*184\.5.*The parcel was crushed.*Returns policy/,
    );
    await check(page);

    await page.getByRole('button', { name: 'Export evidence' }).click();
    await page.getByLabel('Include content').check();
    await check(page);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Export', exact: true }).click(),
    ]);
    expect(download.suggestedFilename()).toBe(`run-${runId}.zip`);
    const files = unzipSync(readFileSync(await download.path()));
    async function verify(buffer) {
      await page
        .getByLabel('Bundle', { exact: true })
        .setInputFiles({ name: 'bundle.zip', mimeType: 'application/zip', buffer });
      await page.getByRole('button', { name: 'Verify', exact: true }).click();
      return page.getByRole('status', { name: 'Verdict' });
    }
    await page.goto(`${url}/evidence/verify`);
    await expect(await verify(readFileSync(await download.path()))).toContainText(
      /Whole, with content erased.*as it stood at \w{3} \d+, [\d:]{8} /,
    );
    await check(page);
    const cheaper = strToU8(strFromU8(files['payloads.jsonl']).replace('184.5', '18.45'));
    await expect(await verify(Buffer.from(zipSync({ ...files, 'payloads.jsonl': cheaper })))).toContainText(
      /Altered.*payloads\.jsonl, line \d/,
    );

    await page.goto('about:blank');
    await page.setContent(strFromU8(files['report.html']));
    await expect(page.getByRole('article')).toContainText(
      /Approved by Vera.*184\.5.*The parcel was crushed/s,
    );
  } finally {
    await program.stop();
    rmSync(settings.SIGNALBOX_DATA_DIR, { recursive: true, force: true });
  }
});

test('an admin holds a case, releases it and erases it, and the records show as much', async ({
  signIn,
  demo,
}) => {
  const { id } = (await demo.rest('POST', '/runs', { request: 'What is the status of order ORD-1017?' }))
    .body;
  await demo.rest('GET', `/runs/${id}?waitSeconds=30`);
  const page = await signIn('admin', `/evidence/runs/${id}`);
  const press = (name) => page.getByRole('button', { name }).click();
  await press('Hold case');
  await page.getByLabel('Matter').fill('Claim 12');
  await press('Place hold');
  await expect(page.getByText('Legal hold', { exact: true })).toBeVisible();

  await page.goto('/evidence/retention');
  await check(page);
  await press('Release Claim 12');
  await press('Release hold');
  await press('Erase a data subject');
  await page.getByLabel('E-mail address or other identifier').fill('ORD-1017');
  await press('Find what would go');
  await press(/^Erase \d+ case/);
  await expect(page.getByRole('dialog')).toBeHidden();
  expect((await demo.rest('GET', `/runs/${id}`)).body.request).toBeNull();

  await page.getByRole('link', { name: 'Activity' }).click();
  await expect(page.getByRole('list', { name: 'Activity' })).toContainText(
    /Erasure made.*Hold released.*Hold placed/s,
  );
  await check(page);
  await page.getByRole('link', { name: 'Integrity' }).click();
  await press('Check now');
  await expect(page.getByText('The self-check has found nothing wrong.')).toBeVisible();
  await check(page);
  await page.getByRole('link', { name: 'Reports' }).click();
  await page.getByRole('radio', { name: 'Roles' }).click();
  await expect(page.getByRole('table', { name: 'Roles' })).toContainText('auditor@example.com');
  await check(page);
});

test('an auditor replays under a release older than the first page, and a limited auditor is offered no list', async ({
  page,
  serve,
}) => {
  const { url, rest } = serve;
  const { teamId } = (await rest('GET', '/me')).body;
  const auditor = { password: PASSWORD, roles: ['auditor'], teamId, grants: ['content.read'] };
  await rest('POST', '/people', { ...auditor, name: 'Audrey', email: 'audrey@example.com' });
  const auditScope = { from: null, to: null, teamIds: [teamId] };
  await rest('POST', '/people', { ...auditor, name: 'Otto', email: 'otto@example.com', auditScope });
  const skills = [{ id: 'look', name: 'Look up order' }];
  const agent = await registerTestAgent(rest, { name: 'Orders', skills, handler: () => 'In Leeds.' });
  const plan = { steps: [{ id: 'look', capability: 'look' }] };
  const { id } = (await rest('POST', '/runs', { request: 'Where is ORD-6?', plan })).body;
  await rest('GET', `/runs/${id}?waitSeconds=30`);
  await agent.stop();
  for (let count = 1; count <= 200; count++)
    await rest('PUT', '/use-cases/spare', { name: `Spare ${count}` });

  await page.goto(`${url}/evidence/runs/${id}?tab=replay`);
  await fillSignIn(page, 'audrey@example.com', PASSWORD);
  const policy = page.getByLabel('Policy');
  const release = page.getByLabel('Release', { exact: true });
  const older = page.getByRole('button', { name: 'Offer older releases' });
  const replay = page.getByRole('button', { name: 'Replay', exact: true });
  await policy.selectOption('other');
  await expect(release.getByRole('option', { name: /^\d/ })).toHaveCount(200);
  await older.click();
  await expect(release).toBeFocused();
  await release.selectOption({ label: '0 · The built-in configuration' });
  await expect(older).toBeHidden();
  const [sent] = await Promise.all([page.waitForRequest(/evidence\.replay/), replay.click()]);
  expect(sent.postDataJSON().release).toBe(0);
  await expect(page.getByText('The replay takes the same path.')).toBeVisible();
  await check(page);

  await page.context().clearCookies();
  await page.reload();
  await fillSignIn(page, 'otto@example.com', PASSWORD);
  await expect(policy.getByRole('option')).toHaveText([/^As it was/, 'Today’s limits and rules']);
  await policy.selectOption('current');
  await replay.click();
  await expect(page.getByText('The replay takes the same path.')).toBeVisible();
});
