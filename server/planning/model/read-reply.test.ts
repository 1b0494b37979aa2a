import { expect, test } from 'vitest';
import { briefFor, contract, skill } from '../../testing/planning';
import { describeOffers } from './describe';
import { readReply } from './read-reply';
import { replySchema } from './reply';
import { shortlistFor } from './shortlist';

const string = { type: 'string' };

test('the prompt does not grow with the registry, a card or the number of clauses', async () => {
  async function shown(size, request, description = 'Reports on widgets.') {
    const skills = Array.from({ length: size }, (_, at) =>
      skill(`w${10_000 + at}`, 'Widget report', description),
    );
    let searches = 0;
    const search = async () =>
      skills
        .slice((searches++ * 25) % size)
        .slice(0, 25)
        .map((capability) => ({ capability, match: 0.5 }));
    return describeOffers((await shortlistFor(briefFor(skills, request, { search }))).offers);
  }
  const sizeOf = (skills) => JSON.stringify(skills).length;
  const [few, many] = [await shown(25, 'Report on widgets'), await shown(5000, 'Report on widgets')];
  expect(many).toHaveLength(10);
  expect(sizeOf(many)).toBe(sizeOf(few));
  expect(sizeOf(await shown(25, 'Report on widgets', 'Reports on widgets. '.repeat(500)))).toBeLessThan(6000);
  expect(await shown(5000, 'Report on widgets. Then report on gadgets.')).toHaveLength(20);
  expect((await shown(5000, 'Report on widgets. '.repeat(100))).length).toBeLessThanOrEqual(80);
});

test('a skill that supplies one that was found is shown with it', async () => {
  const rooms = skill('rooms', 'List rooms', 'Lists rooms.', { inputSchema: contract({ siteId: string }) });
  const sites = skill('sites', 'Find a site', 'Finds a site.', {
    outputSchema: contract({ siteId: string }),
  });
  const others = Array.from({ length: 40 }, (_, at) => skill(`other-${at}`, 'Other', 'Does other work.'));
  const search = async () => [{ capability: rooms, match: 0.9 }];
  const { offers } = await shortlistFor(
    briefFor([...others, rooms, sites], 'List rooms in Oslo', { search }),
  );
  expect([...offers.keys()].slice(0, 2)).toEqual(['rooms', 'sites']);
});

const FIELDS = {
  orderId: { type: 'string', pattern: '^ORD-\\d{4}$', title: 'Order' },
  amountUsd: { type: 'number' },
  seats: { type: 'integer' },
  from: { type: 'string', format: 'date' },
  email: { type: 'string', format: 'email' },
  city: string,
  region: { enum: ['Europe', 'Asia'] },
  names: { type: 'array', items: string },
  urgent: { type: 'boolean' },
};

async function planOf(text, steps, { tier = 1, ...more } = {}) {
  const inputSchema = contract(FIELDS, []);
  const brief = briefFor([skill('it', 'Refund an order', 'Refunds.', { inputSchema, tier })], text, more);
  const reply = replySchema.parse({
    steps: steps.map((values, at) => ({
      ...{ id: `s${at}`, skill: 'it', instruction: 'Go ahead' },
      inputs: Object.entries(values).map(([name, value]) => ({ name, from: 'request', value })),
    })),
  });
  return readReply(reply, brief.request, await shortlistFor(brief));
}

test.each([
  ['order 1002', 'orderId', 'ORD-1002', true],
  ['order ORD-10021', 'orderId', 'ORD-1002', false],
  ['forty dollars on order 1002', 'amountUsd', 40, true],
  ['$40 on order 1002', 'amountUsd', 1002, false],
  ['half of order 1002', 'amountUsd', 1002, false],
  ['half of the $80', 'amountUsd', 40, false],
  ['three seats', 'seats', 3, true],
  ['some seats', 'seats', 3, false],
  ['last quarter', 'from', '2026-01-01', true],
  ['last quarter', 'from', '2025-10-01', false],
  ['write to ana@example.com.', 'email', 'ana@example.com', true],
  ['write to joana@example.com', 'email', 'ana@example.com', false],
  ['in new york, please', 'city', 'New York', true],
  ['in Yorkshire', 'city', 'York', false],
  ['東京の天気', 'city', '東京', true],
  ['European accounts', 'region', 'Europe', true],
  ['all accounts', 'region', 'Europe', false],
  ['Ana and Bo', 'names', ['Ana', 'Bo'], true],
  ['Ana and Bo', 'names', ['Ana', 'Eve'], false],
  ['it is urgent', 'urgent', true, true],
  ['when you can', 'urgent', true, false],
])('“%s” gives %s = %j: %s', async (text, name, value, grounded) => {
  const [step] = (await planOf(text, [{ [name]: value }])).steps;
  expect(step.inputs[name]).toEqual(grounded ? { from: 'value', value } : undefined);
  expect(step.asks).toEqual(grounded ? undefined : [name]);
});

test('structured input comes first, and an earlier answer grounds nothing', async () => {
  const given = await planOf('order 1002', [{ orderId: 'ORD-1002' }], { input: { orderId: 'ORD-7000' } });
  expect(given.steps[0].inputs.orderId).toEqual({ from: 'input', path: 'orderId' });
  const summary = 'Earlier, the requester asked: Where is ORD-1002? The answer was: Try ORD-9999.';
  const { steps } = await planOf('and that?', [{ orderId: 'ORD-1002' }, { orderId: 'ORD-9999' }], {
    summary,
  });
  expect(steps.map(({ asks }) => asks)).toEqual([undefined, ['orderId']]);
});

test('a change is made as often as it is asked for, in the requester’s words', async () => {
  const [one, two] = [{ orderId: 'ORD-1002' }, { orderId: 'ORD-1003' }];
  expect(await planOf('Refund ORD-1002', [one, one], { tier: 3 })).toContain('twice');
  const { steps } = await planOf('Refund ORD-1002 and ORD-1003', [one, two], { tier: 3 });
  expect(steps.map(({ instruction }) => instruction)).toEqual(Array(2).fill('Refund ORD-1002 and ORD-1003'));
});

test('a change is not made to a record that the request only asks about', async () => {
  const text = 'Refund ORD-1002. Has ORD-1003 been refunded? Don’t refund ORD-1004.';
  const orders = ['ORD-1002', 'ORD-1003', 'ORD-1004'].map((orderId) => ({ orderId }));
  for (const [at, order] of orders.entries())
    expect((await planOf(text, [order], { tier: 3 })).steps[0].asks).toEqual(at ? ['orderId'] : undefined);
});
