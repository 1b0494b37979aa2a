import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formFieldsOf, readEdits } from '@/components/ui/schema-values';
import { leavesOf, withLeaves } from './leaves';

test('nested values are edited as labelled fields, and keep their types', () => {
  const data = { articles: [{ title: 'Old', credit: 50, note: 'Cash' }], final: false, tags: [] };
  const { schema, values } = leavesOf(data);
  const fields = formFieldsOf(schema, values);
  const typed = {
    'Articles 1 › Title': '7',
    'Articles 1 › Credit': '10',
    'Articles 1 › Note': '',
    Final: 'true',
  };
  expect(fields.map(({ label }) => label)).toEqual(Object.keys(typed));
  const edits = new Map(fields.map(({ name, label }) => [name, typed[label]]));
  expect(withLeaves(data, readEdits(fields, values, edits).value)).toEqual({
    articles: [{ title: '7', credit: 10, note: '' }],
    final: true,
    tags: [],
  });
});

test('data that nobody edited comes back as it was', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (data) => {
      expect(JSON.stringify(withLeaves(data, leavesOf(data).values))).toBe(JSON.stringify(data));
    }),
    { seed: 1 },
  );
});
