import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { spawnSignalbox } from '../testing/process';

const folder = await mkdtemp(join(tmpdir(), 'signalbox-cards-'));
afterAll(() => rm(folder, { recursive: true }));

async function check(name, text) {
  const path = join(folder, name);
  if (text) await writeFile(path, text);
  const command = spawnSignalbox(['agents', 'check', path, '--json']);
  return { code: await command.exited, output: command.output() };
}

test('prints the agent that a card saved on Windows makes', async () => {
  const card = {
    name: 'Freight',
    url: 'https://agent.example',
    skills: [{ id: 'quote', description: 'Helps.' }],
  };
  const { code, output } = await check(
    'card.json',
    `\uFEFF${JSON.stringify(card, null, 2).replaceAll('\n', '\r\n')}`,
  );
  expect(code).toBe(0);
  expect(JSON.parse(output)).toMatchObject({
    name: 'Freight',
    protocolVersion: '0.2',
    endpoint: 'https://agent.example',
    skills: [{ id: 'quote' }],
    warnings: expect.arrayContaining([expect.stringContaining('No protocol version')]),
    advice: expect.arrayContaining([expect.stringContaining('vague')]),
  });
});

test.each([
  ['no-endpoint.json', '{"name":"Freight"}', 'no A2A endpoint'],
  ['missing.json', null, 'no such file'],
])('exits 1 with the cause for %s', async (name, text, cause) => {
  expect(await check(name, text)).toEqual({ code: 1, output: expect.stringContaining(cause) });
});
