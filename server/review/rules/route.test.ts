import { describe, expect, it } from 'vitest';
import { reviewRulesSchema } from '../../domain/review-rules';
import { expressionProblem } from './expression';
import { route } from './route';

const principal = { kind: 'person', roles: ['requester'], teamId: 't', attributes: { region: 'eu' } };
const routed = (rules, tier, confidence, args = { amount: 40 }) =>
  route(reviewRulesSchema.parse(rules), {
    principal,
    capability: { tier, key: 'refund', agentName: 'Orders' },
    confidence,
    args,
  });

describe('routing', () => {
  it.each([
    [3, 0.99, true],
    [3, null, true],
    [2, 0.3, true],
    [2, 0.9, false],
    [2, null, false],
    [1, 0.01, false],
  ])('by default, tier %d at confidence %s waits: %s', (tier, confidence, review) => {
    expect(routed({}, tier, confidence).review).toBe(review);
  });

  it('takes queue, skills, priority and approvers from the first rule that matches', () => {
    const routing = [
      {
        name: 'Large',
        when: 'tier == 3 && args.amount > 500',
        queue: 'finance',
        skills: ['Refunds'],
        priority: 'high',
        approvers: 2,
      },
      { name: 'Europe', when: 'requester.attributes.region == "eu" && skill == "refund"', queue: 'eu' },
    ];
    expect(routed({ routing }, 3, 1, { amount: 500.5 })).toMatchObject({
      rule: 'Large',
      queue: 'finance',
      skills: ['refunds'],
      priority: 'high',
      approvers: 2,
    });
    expect(routed({ routing }, 3, 1, { amount: 500 })).toMatchObject({
      rule: 'Europe',
      queue: 'eu',
      approvers: 1,
    });
  });

  const eligibility = [{ name: 'Small', when: 'args.amount <= 50 && confidence >= 0.9' }];
  it.each([
    ['clears what it matches, by name', 0.95, { amount: 50 }, { review: false, clearedBy: 'Small' }],
    ['does not clear a larger amount', 0.95, { amount: 50.01 }, { review: true, clearedBy: null }],
    ['does not take unknown confidence for high', null, { amount: 5 }, { review: true, failedRule: null }],
    ['does not clear on a missing argument', 0.95, {}, { review: true, failedRule: 'Small' }],
    [
      'does not clear on an argument of another type',
      0.95,
      { amount: '5' },
      { review: true, failedRule: 'Small' },
    ],
  ])('an eligibility rule %s', (_name, confidence, args, expected) => {
    expect(routed({ eligibility }, 3, confidence, args)).toMatchObject(expected);
  });

  it('sends even a tier 1 call to review when a rule errors, under that rule’s terms', () => {
    const rules = {
      routing: [{ name: 'Typo', when: 'args.amout > 5', approvers: 2 }],
      eligibility: [{ name: 'All', when: 'true' }],
    };
    for (const tier of [1, 3])
      expect(routed(rules, tier, 1)).toMatchObject({
        review: true,
        failedRule: 'Typo',
        approvers: 2,
        clearedBy: null,
      });
    expect(routed({ eligibility: [{ name: 'Truthy', when: 'args.amount' }] }, 3, 1).review).toBe(true);
  });

  it('lets a holding rule win over an eligibility rule', () => {
    expect(routed({ routing: [{ name: 'Hold', when: 'true', hold: true }], eligibility }, 3, 1).review).toBe(
      true,
    );
  });

  it.each([
    ['tier ==', true],
    ['amount > 5', true],
    ['tier + 1', true],
    ['has(args.amount) && args.amount > 5', false],
    ['confidence < 1', false],
    ['"lead" in requester.roles', false],
  ])('finds a problem in `%s`: %s', (source, faulty) =>
    expect(expressionProblem(source) !== null).toBe(faulty),
  );
});
