import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { createClosers } from '../../platform/closers';
import { loadConfig } from '../../platform/config';
import { isNewer } from '../../platform/version';
import { checkBackup, decodeBackup, encodeBackup } from './format';
import { restoreBackup } from './restore';

const scratch = mkdtempSync(join(tmpdir(), 'signalbox-test-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const keysOf = (byte) => ({
  format: 1,
  secret: Buffer.alloc(32, byte).toString('base64'),
  signingKeys: ['pem'],
});
const HEADER = {
  is: 'header',
  takenAt: '2027-01-04T10:00:00.000Z',
  migrations: [],
  versions: [],
  keys: keysOf(1),
};
const ROWS = [
  ['1', 'line\nand\u2028separator 😀'],
  ['9007199254740993', null],
  ['3', 'x'.repeat(600_000)],
];

async function backupOf(header = {}) {
  async function* parts() {
    yield { ...HEADER, ...header };
    yield { is: 'table', name: 'Thing', columns: ['id', 'text'] };
    yield { is: 'rows', rows: ROWS.map((row) => JSON.stringify(row)) };
  }
  return buffer(encodeBackup(parts()));
}
function saved(bytes) {
  writeFileSync(join(scratch, 'file'), bytes);
  return join(scratch, 'file');
}
const whole = await backupOf();
const start = whole.indexOf('\n') + 1;
const edited = (edit) =>
  Buffer.concat([whole.subarray(0, start), gzipSync(edit(gunzipSync(whole.subarray(start)).toString()))]);

test('rows come back as they were written', async () => {
  const rows = [];
  for await (const part of decodeBackup(saved(whole))) rows.push(...(part.rows ?? []));
  expect(rows.map((row) => JSON.parse(row))).toEqual(ROWS);
});

test('wherever a file is cut, it is said to be cut short', async () => {
  for (const length of [
    5,
    start,
    start + 1,
    start + 40,
    whole.length >> 1,
    whole.length - 9,
    whole.length - 1,
  ])
    await expect(checkBackup(saved(whole.subarray(0, length))), `${length} bytes`).rejects.toThrow(
      'cut short',
    );
});

test.each([
  ['a changed value', edited((text) => text.replace('740993', '740994')), 'digest does not match'],
  ['a removed row', edited((text) => text.replace(/\["9007.*\n/, '')), 'digest does not match'],
  ['a removed end', edited((text) => text.replace(/\{"is":"end".*\n/, '')), 'cut short'],
  ['a row after the end', edited((text) => `${text}["4",null]\n`), 'something follows its end'],
  [
    'a flipped bit',
    whole.map((byte, at) => (at === whole.length - 6 ? byte ^ 1 : byte)),
    'altered or damaged',
  ],
  [
    'a copy made as text',
    Buffer.from(whole.toString('latin1').replaceAll('\n', '\r\n'), 'latin1'),
    'copied as text',
  ],
  ['a later format', 'signalbox backup 2\n', 'newer Signalbox'],
  ['another kind of file', 'PGDMP', 'not a Signalbox backup'],
  ['an empty file', '', 'is empty'],
])('%s is refused with the cause', async (_, bytes, cause) => {
  await expect(checkBackup(saved(bytes))).rejects.toThrow(cause);
});

test.each([
  ['a newer version', { versions: ['0.1.0', '99.0.0'] }, 'newer Signalbox (version 99.0.0'],
  ['an unknown migration', { migrations: ['9999_later'] }, 'migration 9999_later'],
  ['other keys than those in place', {}, 'belongs to another installation'],
])('a backup with %s is refused before anything is made', async (_, header, cause) => {
  const keyFile = join(scratch, 'keys.json');
  writeFileSync(keyFile, JSON.stringify(keysOf(2)));
  const config = loadConfig({ SIGNALBOX_DATA_DIR: join(scratch, 'data'), SIGNALBOX_KEY_FILE: keyFile });
  await expect(
    restoreBackup(config, saved(await backupOf(header)), createClosers(console.error)),
  ).rejects.toThrow(cause);
  expect(existsSync(config.dataDir)).toBe(false);
});

test('versions compare as numbers', () => {
  const pairs = [
    ['0.10.0', '0.9.3'],
    ['0.9.3', '0.10.0'],
    ['1.0.0', '1.0.0'],
    ['1.0.0-rc.1', '1.0.0'],
  ];
  expect(pairs.map(([one, other]) => isNewer(one, other))).toEqual([true, false, false, false]);
});
