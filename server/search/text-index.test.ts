import { expect, test } from 'vitest';
import { termsOf } from './terms';
import { createTextIndex } from './text-index';

function indexOf(documents) {
  const index = createTextIndex();
  for (const [id, text] of Object.entries(documents)) index.set(id, [{ text, weight: 1 }]);
  return index;
}

test.each([
  ['Tracking the shipments', 'track shipment'],
  ['shipmentStatus', 'shipment_status'],
  ['PDFExporter', 'pdf export'],
  ['Café résumé', 'cafe resume'],
  ['Could you please refund 250?', 'refund'],
])('“%s” reads as “%s”', (text, same) => {
  expect(termsOf(text)).toEqual(termsOf(same));
  expect(termsOf(text)).not.toEqual([]);
});

test('text without spaces matches in part', () => {
  const index = indexOf({ weather: '查询城市天气预报', invoices: '生成发票' });
  expect([...index.match('明天天气怎么样', new Set(['weather', 'invoices'])).keys()]).toEqual(['weather']);
});

test('a rare word outweighs a common one', () => {
  const documents = { a: 'customer list', b: 'customer notes', c: 'customer map', d: 'refund desk' };
  const scores = indexOf(documents).match('customer refund', new Set(Object.keys(documents)));
  expect(scores.get('d')).toBeGreaterThan(scores.get('a'));
});

test('hidden and deleted documents leave no trace in the scores', () => {
  const visible = { a: 'merger advice', b: 'travel desk' };
  const alone = indexOf(visible).match('merger travel', new Set(['a', 'b']));
  const index = indexOf({ ...visible, secret: 'merger plans', other: 'merger notes' });
  expect(index.match('merger travel', new Set(['a', 'b']))).toEqual(alone);
  index.delete('secret');
  expect([...index.match('plans', new Set(['secret'])).keys()]).toEqual([]);
});
