import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { useCaseFileSchema } from '../settings/use-case-yaml';
import { reviewRulesSchema } from '../../server/domain/review-rules';
import { readSettings } from './read-settings';

const FILE = 'key: refunds\nname: "Rückgaben: EU"\nlimits:\n  tierCeiling: 2\n  dataDomains: [orders]\n';

const read = (content, schema = useCaseFileSchema) => readSettings(schema, new File([content], 'saved.yaml'));

test.each([
  ['as it was exported', (text) => text],
  ['with a mark and Windows line ends', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['as big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('a file reads back the same %s', async (_how, save) => {
  const useCase = await read(FILE);
  expect(useCase).toMatchObject({
    name: 'Rückgaben: EU',
    limits: { tierCeiling: 2, dataDomains: ['orders'] },
  });
  expect(await read(save(stringify(useCase)))).toEqual(useCase);
});

test.each([
  [/limits\.tierCieling: there is no such setting/, FILE.replace('tierCeiling', 'tierCieling')],
  [/limits\.tierCeiling/, FILE.replace('2', '4')],
  [/line 6/, `${FILE}key: other\n`],
  [/The file/, ''],
  [/Save it as UTF-8/, Buffer.from(FILE, 'latin1')],
  [/over the limit/, '#'.repeat(100_001)],
])('a mistake is named, never replaced by a default: %s', async (message, content) => {
  await expect(read(content)).rejects.toThrow(message);
});

test('a misspelt key is found inside a list', async () => {
  const rules = 'routing:\n  - name: Large\n    when: args.amount > 500\n    aprovers: 2\n';
  await expect(read(rules, reviewRulesSchema)).rejects.toThrow('routing.0.aprovers');
});
