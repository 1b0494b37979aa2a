import { SCAN, pdfOf } from '../server/testing/documents';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';

async function check(page) {
  await expectAccessible(page);
  await expectFitsPhone(page);
}

async function finished(demo, asked) {
  const { id } = (await demo.rest('POST', '/runs', asked)).body;
  const run = (await demo.rest('GET', `/runs/${id}?waitSeconds=30`)).body;
  expect(run.status, run.explanation).toBe('completed');
  return run;
}

test('an answer rested on a superseded policy: an auditor walks back to it, and replays with the right one', async ({
  signIn,
  demo,
}) => {
  const [legacy] = (await demo.rest('GET', '/agents?name=legacy')).body.items;
  let run;
  // This agent fails some of its calls by design.
  await expect(async () => {
    run = await finished(demo, {
      request: 'What compensation do we give for late deliveries?',
      agentId: legacy.id,
    });
  }).toPass();
  expect(run.answer).toContain('$50 in cash');

  const page = await signIn('auditor', `/evidence/runs/${run.id}?tab=trace`);
  await page.getByRole('button', { name: 'KB-200' }).first().click();
  await expect(page.getByText(/Superseded by KB-210 on .*, before this run relied on it/)).toBeVisible();
  await check(page);
  await page.getByRole('link', { name: 'Open the document' }).click();
  await expect(page.locator(`a[href="/runs/${run.id}"]`)).toBeVisible();
  await page.getByRole('link', { name: 'Open in Evidence' }).click();
  await page.locator(`a[href="/evidence/runs/${run.id}"]`).click();

  await page.getByRole('tab', { name: 'Replay' }).click();
  await page.getByRole('button', { name: 'Replay', exact: true }).click();
  await expect(page.getByText('The replay takes the same path.')).toBeVisible();
  await page
    .getByLabel('Replace', { exact: true })
    .selectOption({ label: 'Source: Compensation for late deliveries' });
  await page.getByRole('button', { name: 'Use KB-210, which superseded it' }).click();
  await page.getByLabel('Articles 1 › Title').fill('Vouchers for delays');
  await page.getByRole('button', { name: 'Replay', exact: true }).click();
  await expect(page.getByText('Paths part here')).toBeVisible();
  const replayed = page.getByRole('group', { name: 'In the replay' }).first();
  await expect(replayed).toContainText('voucher for 10%');
  await expect(replayed).toContainText('Vouchers for delays');
  await expect(replayed).not.toContainText('$50');
  await expect(replayed.locator('a[href="/evidence?source=KB-210"]')).toBeVisible();
  await expect(replayed).not.toContainText('KB-200');
  await check(page);
});

test('an owner imports a batch with bad files in it, finds the good one and withdraws it', async ({
  signIn,
}) => {
  const page = await signIn('owner', '/knowledge');
  const press = (name) => page.getByRole('button', { name, exact: true }).last().click();
  await press('Import documents');
  const files = {
    'scan.pdf': pdfOf([SCAN]),
    'bicycles.pdf': pdfOf(['Bicycles are parked in the cellar.']),
    'minutes.docx': Buffer.from('PK\x03\x04'),
  };
  await page
    .getByLabel('Files')
    .setInputFiles(
      Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: 'application/octet-stream' })),
    );
  await check(page);
  await press('Import 3 files');
  await expect(page.getByRole('list', { name: 'Files' }).getByRole('listitem')).toHaveText([
    /scan\.pdf.*is a scan/,
    /minutes\.docx.*Office document/,
    /bicycles\.pdf.*Imported/,
  ]);
  await press('Done');
  await expect(page.getByRole('link', { name: /bicycles/ })).toBeVisible();
  await check(page);

  async function search() {
    await page.getByRole('tab', { name: 'Try a search' }).click();
    await page.getByLabel('Question').fill('Where does my bicycle go?');
    await press('Search');
  }
  await search();
  await page.getByRole('list', { name: 'Passages' }).getByRole('link', { name: 'bicycles' }).click();
  await press('Withdraw');
  await expect(page.getByRole('dialog')).toContainText('0 runs used it');
  await press('Withdraw');
  await expect(page.getByText(/^Withdrawn on/)).toBeVisible();
  await check(page);
  await page.getByRole('link', { name: 'Knowledge' }).first().click();
  await search();
  await expect(page.getByText('No valid document covers this')).toBeVisible();
});

test('a person sees what is remembered about them, corrects it, exports it and deletes it', async ({
  signIn,
  demo,
}) => {
  const { teamId } = (await demo.rest('GET', '/me')).body;
  await demo.rest('PUT', '/use-cases/notes', { name: 'Notes', memory: { basis: 'consent' } });
  const entitlement = (await demo.rest('POST', '/tools/entitlements', { tool: 'memory.remember', teamId }))
    .body;
  const plan = { steps: [{ id: 'keep', capability: 'memory.remember' }] };
  const input = { subject: 'requester@example.com', text: 'Works on Fridays.' };
  const run = await finished(demo, { request: 'Note this', useCase: 'notes', plan, input });
  await demo.rest('DELETE', `/tools/entitlements/${entitlement.id}`);

  const audit = await signIn('auditor', `/runs/${run.id}?tab=memory`);
  await expect(
    audit.getByRole('heading', { name: 'Working memory: actions and their reviews' }),
  ).toBeVisible();
  await expect(audit.getByRole('list', { name: 'Kept in long-term memory' })).toContainText(
    'Works on Fridays.',
  );
  await expect(audit.getByRole('link', { name: /^Run of/ })).toBeVisible();
  await check(audit);

  const page = await signIn('requester', '/settings/memory');
  // The run that kept it is somebody else's.
  const kept = page.getByRole('listitem').filter({ hasText: 'on Fridays.' });
  await expect(kept).toContainText('Run of');
  await expect(kept.getByRole('link', { name: /^Run of/ })).toHaveCount(0);
  await kept.getByRole('button', { name: 'Correct' }).click();
  await page.getByLabel('Text').fill('Never works on Fridays.');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('list', { name: 'Items' })).toContainText(/Never works.*Consent/);
  await check(page);
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export' }).click();
  expect(String(Buffer.concat(await (await (await download).createReadStream()).toArray()))).toContain(
    'Never works',
  );
  await page.getByRole('button', { name: 'Delete all' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete all' }).click();
  await expect(page.getByText('Nothing is remembered')).toBeVisible();
});
