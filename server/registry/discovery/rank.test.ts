import { describe, expect, test } from 'vitest';
import { handicapOf, rank } from './rank';

const contender = (
  id,
  { usd = 0.01, score = 0.9, samples = 100, ms = 100, tier = 1, handicap = null } = {},
) => ({
  capability: { id, agentId: id, version: '1', tier, priceMicros: usd === null ? null : usd * 1e6 },
  reputation: { score, samples, meanLatencyMs: samples > 0 ? ms : null },
  handicap,
});
const NEW = { score: 0.5, samples: 0 };

const ranked = (contenders, { usd = 1, roll = 0.99, priorityMode = 'smart_fast' } = {}) =>
  rank(contenders, { match: 0.8, allowanceMicros: usd * 1e6, priorityMode, random: () => roll });
const winner = (...args) => ranked(...args)[0].capabilityId;

/** Of a thousand evenly spread rolls, the share that each contender wins. */
function shares(contenders, step = {}) {
  const winners = Array.from({ length: 1000 }, (_, n) =>
    winner(contenders, { ...step, roll: (n + 0.5) / 1000 }),
  );
  return (id) => winners.filter((other) => other === id).length / 1000;
}

describe.each([
  ['both new', NEW, NEW],
  ['both proven', { score: 0.93, ms: 900 }, { score: 0.97 }],
])('premium against cheap, %s', (_name, premium, cheap) => {
  const family = [
    contender('premium', { usd: 0.04, ...premium }),
    contender('cheap', { usd: 0.003, ...cheap }),
  ];
  test.each([
    [{ usd: 0.5 }, 'premium'],
    [{ usd: 0.05 }, 'cheap'],
    [{ usd: 0.5, priorityMode: 'smart_cheap' }, 'cheap'],
    [{ usd: 0.5, priorityMode: 'fast_cheap' }, 'cheap'],
  ])('%o picks %s', (step, expected) => expect(winner(family, step)).toBe(expected));
});

test('a high price does not buy back a poor record', () => {
  expect(
    winner([contender('dear', { usd: 0.1, score: 0.7 }), contender('sound', { usd: 0, score: 0.95 })]),
  ).toBe('sound');
});

test('an unknown price is not free', () => {
  expect(
    winner([contender('unknown', { usd: null }), contender('priced', { usd: 0.002 })], {
      priorityMode: 'smart_cheap',
    }),
  ).toBe('priced');
});

test('free skills with no budget left still get a score', () => {
  expect(ranked([contender('free', { usd: 0 })], { usd: 0 })[0]).toMatchObject({ budgetFit: 1 });
});

test.each([
  [{ status: 'deprecated', health: 'healthy' }, 'deprecated'],
  [{ status: 'active', health: 'degraded' }, 'degraded'],
])('%o loses even to a poor record, and says why', (standing, note) => {
  const family = [
    contender('marked', { score: 0.99, handicap: handicapOf(standing) }),
    contender('poor', { score: 0.3 }),
  ];
  expect(shares(family)('marked')).toBe(0);
  expect(ranked(family)[1].note).toBe(note);
});

describe('a share of the steps', () => {
  test('goes to newcomers, and does not grow with their number', () => {
    expect(shares([contender('proven'), contender('new', NEW)])('new')).toBe(0.1);
    const crowd = Array.from({ length: 20 }, (_, n) => contender(`new ${n}`, NEW));
    expect(shares([contender('proven'), ...crowd])('proven')).toBe(0.9);
  });

  test('goes to an agent on trial', () => {
    expect(shares([contender('proven'), contender('healing', { handicap: 'on trial' })])('healing')).toBe(
      0.1,
    );
  });

  test.each([{ tier: 2 }, { tier: 3 }, { usd: 0.9 }])('is not given to a newcomer with %o', (trait) => {
    expect(shares([contender('proven'), contender('new', { ...NEW, ...trait })])('new')).toBe(0);
  });
});
