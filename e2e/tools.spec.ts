import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { template } from '../server/testing/template';
import {
  READS,
  WRITES,
  admitTool,
  mcpClient,
  startToolServer,
  statusOf,
  textOf,
} from '../server/testing/tools';
import { expectInHand } from './harness/desk';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';
import { install } from './harness/installation';
import { goTo, setUpAdmin } from './harness/steps';

const FILESYSTEM_SERVER = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

test('the official client reaches the reference filesystem server only as far as it is entitled', async ({
  page,
}) => {
  test.slow();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'signalbox-files-')));
  const [shared, toolsFile] = [join(folder, 'shared'), join(folder, 'tools.json')];
  const [note, report] = [join(shared, 'note.txt'), join(shared, 'report.txt')];
  mkdirSync(shared);
  writeFileSync(note, 'Signals are green.');
  writeFileSync(
    toolsFile,
    JSON.stringify({
      mcpServers: { files: { command: process.execPath, args: [FILESYSTEM_SERVER, shared] } },
    }),
  );
  // Making a database is most of a first start, which other tests cover.
  const data = join(folder, 'data');
  if (existsSync(template)) cpSync(template, data, { recursive: true });
  const serve = await install('serve', { SIGNALBOX_TOOLS_FILE: toolsFile, SIGNALBOX_DATA_DIR: data });
  try {
    await setUpAdmin(page, serve);
    await serve.rest('PUT', '/queues/general', { name: 'General', seedRate: 0 });
    const [{ id: teamId }] = (await serve.rest('GET', '/teams')).body.items;
    await admitTool(serve.rest, 'files.read_text_file', READS, { teamId });
    await admitTool(
      serve.rest,
      'files.write_file',
      { ...WRITES, sideEffects: 'Replaces the file.' },
      { teamId },
    );
    await admitTool(serve.rest, 'files.move_file', WRITES);
    const { secret } = (await serve.rest('POST', '/keys', { name: 'Desktop client' })).body;
    const client = await mcpClient(`${serve.url}/mcp`, secret);
    const write = () =>
      client.callTool({ name: 'files.write_file', arguments: { path: report, content: 'All clear.' } });

    await test.step('a read passes', async () => {
      const read = await client.callTool({ name: 'files.read_text_file', arguments: { path: note } });
      expect(textOf(read)).toBe('Signals are green.');
    });

    await test.step('an unentitled tool can be neither listed nor called', async () => {
      const names = (await client.listTools()).tools.map(({ name }) => name);
      expect(names.filter((name) => name.startsWith('files.'))).toEqual([
        'files.read_text_file',
        'files.write_file',
      ]);
      const move = client.callTool({
        name: 'files.move_file',
        arguments: { source: note, destination: report },
      });
      await expect(move).rejects.toThrow('Unknown tool');
      expect(existsSync(note)).toBe(true);
    });

    await test.step('a write waits for review as one proposal, across a crash', async () => {
      const asks = await Promise.all([write(), write(), write()]);
      await serve.restart();
      asks.push(await write());
      expect(asks.map(statusOf)).toEqual(['pending', 'pending', 'pending', 'pending']);
      expect((await serve.rest('GET', '/runs')).body.items).toHaveLength(1);
      expect(existsSync(report)).toBe(false);
    });

    await test.step('it happens once on approval, and asking again gives its result', async () => {
      await page.goto(`${serve.url}/queue`);
      await expectInHand(page, 'All clear.');
      await expect(page.getByRole('article')).toContainText('Side effects: Replaces the file.');
      await page
        .getByRole('button', { name: /^Approve/ })
        .first()
        .click();
      await expect.poll(async () => statusOf(await write())).toBe('done');
      expect(readFileSync(report, 'utf8')).toBe('All clear.');

      // A second write would bring the file back.
      rmSync(report);
      for (const result of await Promise.all([write(), write()])) expect(textOf(result)).toMatch(/wrote/);
      expect(existsSync(report)).toBe(false);
      expect((await serve.rest('GET', '/runs')).body.items).toMatchObject([{ status: 'completed' }]);
    });
  } finally {
    await serve.remove();
    rmSync(folder, { recursive: true, force: true });
  }
});

test('an owner connects a server, accepts a tool, entitles a team, and migrates it after a change', async ({
  signIn,
  demo,
}) => {
  const server = await startToolServer({
    find_room: { description: 'Finds a free meeting room.', annotations: { readOnlyHint: true } },
  });
  const page = await signIn('owner', '/tools');
  const dialog = page.getByRole('dialog');
  const button = (name) => page.getByRole('button', { name, exact: true });
  try {
    await expect(page.getByRole('row', { name: /Reserve stock/ })).toContainText('Held: changed');
    await expectAccessible(page);
    await button('Connect a server').click();
    await dialog.getByLabel('Address').fill(server.url);
    await dialog.getByLabel('Name').fill('Facilities');
    await dialog.getByLabel('Key').fill('facilities');
    await button('Connect').click();
    await page.getByRole('link', { name: 'Find room' }).click();

    await button('Accept the claim').click();
    await page.getByLabel('Data domains').fill('rooms');
    await page.getByLabel('Planners may choose it').uncheck();
    await expectAccessible(page);
    await button('Accept as version 1').click();
    await button('Entitle').click();
    await dialog.getByText('Team', { exact: true }).click();
    await dialog.getByRole('combobox').selectOption({ label: 'IT' });
    await dialog.getByRole('button', { name: 'Entitle' }).click();
    await expect(page.getByRole('table', { name: 'Entitlements' })).toContainText('Plans and keys of IT');

    server.tools.find_room.description = 'Finds and books a meeting room.';
    await goTo(page, 'Tools');
    await page.getByRole('tab', { name: 'Servers' }).click();
    await button('List the tools of Facilities now').click();
    await page.getByRole('tab', { name: 'Must migrate' }).click();
    const row = page.getByRole('row', { name: /Find room/ });
    await expect(row).toContainText('accept the change');
    await row.getByRole('link').click();
    await expect(page.getByRole('list', { name: 'Differences' }).first()).toContainText('Finds and books');
    await expectFitsPhone(page);
    await button('Accept as version 2').click();
    await expect(page.getByText('Calls refused')).toBeVisible();
    await page.getByText('Migrate to version 2').click();
    await expect(page.getByRole('table', { name: 'Entitlements' })).toContainText('Version 2');
    await expect(page.getByText('Calls refused')).toBeHidden();
  } finally {
    const connected = (await demo.rest('GET', '/tools/servers')).body.items.find(
      ({ key }) => key === 'facilities',
    );
    if (connected) await demo.rest('DELETE', `/tools/servers/${connected.id}`);
    server.stop();
  }
});

test('an auditor reads the inventory by domain and tier, exports it, and goes back in time', async ({
  signIn,
}) => {
  const page = await signIn('auditor', '/inventory');
  const actions = page.getByRole('list', { name: 'Actions' }).getByRole('listitem');
  await expect(actions.filter({ hasText: 'Refund an order' })).toContainText('A person approves each call');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'stock, tier 3: 2' }).click();
  await expect(actions).toHaveCount(2);
  await expect(actions.first()).toContainText('Precondition: At most 20 units');
  await expectFitsPhone(page);

  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  const rows = parse(readFileSync(await (await downloading).path()), { bom: true, columns: true });
  expect(rows.map((row) => row.Actor)).toEqual(['Order management', 'Plans and keys of Support']);

  await page.getByLabel('As it was on').fill('2020-01-01T09:00');
  await expect(page.getByRole('heading', { name: '0 actions' })).toBeVisible();
});
