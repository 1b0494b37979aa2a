import { expect, test } from 'vitest';
import { isSameAction } from './same-action';

const refund = { orderId: 'ORD-1002', customerId: 'CUS-1', amountUsd: 40 };
const contract = { properties: { speed: { enum: ['next day', 'same day'] } } };
const same = (a, b) => isSameAction({ text: 'One', data: a }, { text: 'Two', data: b }, contract);

test.each([
  [{ reason: 'it arrived scratched' }, { reason: 'it was scratched' }, true],
  [{ reason: 'scratched' }, {}, true],
  [{ why: 'it arrived scratched' }, { why: 'scratched' }, true],
  [{}, { amountUsd: 41 }, false],
  [{}, { orderId: 'ORD-1003' }, false],
  [{ payee: 'Ann Lee' }, { payee: 'Bo Lee' }, false],
  [{ currency: 'USD' }, { currency: 'EUR' }, false],
  [{ speed: 'next day' }, { speed: 'same day' }, false],
])('a refund with %o and one with %o are the same action: %s', (a, b, expected) => {
  expect(same({ ...refund, ...a }, { ...refund, ...b })).toBe(expected);
});

test('with no identifier, the wording is all that tells two calls apart', () => {
  expect(same({ message: 'We open at nine' }, { message: 'We close at five' })).toBe(false);
  expect(same({ message: 'We open at nine' }, { message: 'We open at nine' })).toBe(true);
});
