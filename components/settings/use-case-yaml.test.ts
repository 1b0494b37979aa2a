import { expect, test } from 'vitest';
import { fromYaml, toYaml } from './use-case-yaml';

const FILE = 'key: refunds\nname: "Refunds: EU"\nlimits:\n  tierCeiling: 2\n  dataDomains: [orders]\n';

test('an export reads back as it was, also as Windows saves it', () => {
  const useCase = fromYaml(FILE);
  expect(useCase).toMatchObject({ name: 'Refunds: EU', limits: { tierCeiling: 2, dataDomains: ['orders'] } });
  expect(fromYaml(toYaml({ ...useCase, version: 3 }).replaceAll('\n', '\r\n'))).toEqual(useCase);
});

test.each([
  [FILE.replace('tierCeiling', 'tierCieling'), /limits: .*tierCieling/],
  [FILE.replace('2', '4'), /limits\.tierCeiling/],
  [`${FILE}key: other\n`, /line 6/],
  ['', /The file/],
])('a mistake is named, never replaced by a default', (text, message) => {
  expect(() => fromYaml(text)).toThrow(message);
});
