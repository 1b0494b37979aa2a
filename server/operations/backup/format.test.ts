import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { createClosers } from '../../platform/closers';
import { loadConfig } from '../../platform/config';
import { isNewer } from '../../platform/version';
import { checkBackup, decodeBackup, encodeBackup } from './format';
import { restoreBackup } from './restore';
import { chosenSecret, randomSecret, secretFor } from './secret';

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
  ['3', randomBytes(300_000).toString('hex')],
];

const SECRET = randomSecret();

async function backupOf(header = {}, secret = SECRET) {
  async function* parts() {
    yield { ...HEADER, ...header };
    yield { is: 'table', name: 'Thing', columns: ['id', 'text'] };
    yield { is: 'rows', rows: ROWS.map((row) => JSON.stringify(row)) };
  }
  return buffer(encodeBackup(parts(), secret));
}
function saved(bytes, secret = SECRET.text) {
  writeFileSync(join(scratch, 'file'), bytes);
  return { path: join(scratch, 'file'), secret: async () => secret };
}
const whole = await backupOf();
const start = whole.indexOf('\n') + 1;
const frames = [];
for (let at = start + 33; at < whole.length; at += frames.at(-1).length)
  frames.push(whole.subarray(at, at + 4 + whole.readUInt32BE(at) + 16));
const framed = (...some) => Buffer.concat([whole.subarray(0, start + 33), ...some]);
const flipped = (place) => whole.map((byte, at) => (at === place ? byte ^ 1 : byte));

test('rows come back as they were written', async () => {
  const rows = [];
  for await (const part of decodeBackup(saved(whole))) rows.push(...(part.rows ?? []));
  expect(rows.map((row) => JSON.parse(row))).toEqual(ROWS);
});

test('only its own passphrase opens it, however an editor saved that', async () => {
  const file = join(scratch, 'passphrase');
  writeFileSync(file, '\ufeffcafe\u0301 au lait, no sugar\r\n');
  const locked = await backupOf({}, await chosenSecret({ file, piped: true }, {}));
  const typed = await secretFor('any', undefined, { SIGNALBOX_BACKUP_PASSPHRASE: 'café au lait, no sugar' });
  expect((await checkBackup(saved(locked, typed))).summary.rows).toBe(3);
  await expect(checkBackup(saved(whole, typed))).rejects.toThrow('does not open with');
});

test('a passphrase that is weak, or missing where it is needed, is refused', async () => {
  const weak = { SIGNALBOX_BACKUP_PASSPHRASE: 'secret' };
  await expect(chosenSecret({ piped: false }, weak)).rejects.toThrow('16 characters');
  await expect(chosenSecret({ piped: true }, {})).rejects.toThrow('needs a passphrase');
  await expect(secretFor('any', undefined, {})).rejects.toThrow('Put its key at any.key');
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
  ['a flipped bit', flipped(whole.length >> 1), 'altered or damaged'],
  ['a cost that would take all memory', whole.map((byte, at) => (at === start ? 40 : byte)), 'altered'],
  ['a removed frame', framed(frames[0], ...frames.slice(2)), 'altered or damaged'],
  ['frames in another order', framed(frames[1], frames[0], ...frames.slice(2)), 'altered or damaged'],
  ['an early end', framed(frames[0], frames.at(-1)), 'altered or damaged'],
  ['a removed end', framed(...frames.slice(0, -1)), 'cut short'],
  ['something after the end', framed(...frames, frames[0]), 'altered or damaged'],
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
