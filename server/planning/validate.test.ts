import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { limitsSchema } from '../domain/envelope';
import { planSchema } from '../domain/plan';
import { capabilityOf } from '../testing/capabilities';
import { object } from '../testing/runs';
import { validatePlan } from './validate';

const TEXT = { type: 'string' };
const value = (given) => ({ from: 'value', value: given });
const from = (step, path) => ({ from: 'step', step, path });

function grouped(skills, field) {
  const groups = new Map();
  for (const skill of skills) groups.set(skill[field], [...(groups.get(skill[field]) ?? []), skill]);
  return groups;
}

function judge({
  skills,
  steps,
  source = 'workflow',
  origin,
  limits = {},
  principal = {},
  callers,
  mode = 'smart_fast',
}) {
  const byId = new Map(skills.map((skill) => [skill.id, skill]));
  const run = {
    priorityMode: mode,
    stops: [],
    request: { text: '', input: {} },
    envelope: { ...limitsSchema.parse(limits), callerAgentIds: callers },
    principal: { kind: 'person', roles: ['requester'], teamIds: ['team'], attributes: {}, ...principal },
    registry: {
      standing: new Map(),
      listed: byId,
      byKey: grouped(skills, 'key'),
      byFamily: grouped(skills, 'family'),
    },
    reputationOf: (id) => ({ samples: 20, successRate: 1, meanLatencyMs: 0, ...byId.get(id).record }),
  };
  const planned = steps.map((step) => ({ instruction: '', family: step.capability, ...step }));
  return validatePlan(run, planSchema.parse({ source, origin, steps: planned }));
}

const SKILLS = [
  capabilityOf('lookup', {
    inputSchema: object({ orderId: TEXT, customerId: TEXT }),
    outputSchema: object({
      orderId: TEXT,
      total: { type: 'number' },
      items: { type: 'array', items: object({ sku: TEXT }) },
    }),
    bindings: { customerId: 'customerId' },
  }),
  capabilityOf('track', { inputSchema: object({ orderId: TEXT }), lookups: { orderId: 'lookup' } }),
  capabilityOf('refund', { tier: 3, inputSchema: object({ orderId: TEXT, amount: { type: 'number' } }) }),
  capabilityOf('payroll', { dataDomains: ['hr'], priceMicros: 600_000, record: { meanLatencyMs: 4000 } }),
  capabilityOf('secret', { permittedRoles: ['admin'] }),
];
const step = (id, capability, more = {}) => ({ id, capability, ...more });
const refund = (id, orderId, more = {}) => step(id, 'refund', { inputs: { orderId }, ...more });
const paying = (amount) => [step('a', 'lookup'), step('b', 'refund', { inputs: { amount } })];
const payroll = (more = {}) => [step('a', 'payroll'), step('b', 'payroll', more)];
const CUSTOMER = { kind: 'end_user', attributes: { customerId: 'C1' } };

// prettier-ignore
test.each([
  ['a cycle', { steps: [step('a', 'lookup', { after: ['b'] }), step('b', 'lookup', { after: ['a'] }), step('c', 'lookup', { after: ['a'] })] }, 'invalid_plan', /cycle: a, b\.$/],
  ['too many steps', { steps: payroll(), limits: { stepLimit: 1 } }, 'step_limit', /2 steps, and 1/],
  ['nesting', { steps: [step('a', 'lookup')], limits: { depthLimit: 1 }, callers: ['x', 'y'] }, 'depth_limit', /2 deep, and 1/],
  ['a field that is not given', { steps: paying(from('a', 'sum')) }, 'invalid_plan', /“sum” from step “a”, which gives only: orderId, total/],
  ['a field of a list’s items that is not given', { steps: paying(from('a', 'items.price')) }, 'invalid_plan', /“items.price”/],
  ['a list for a number', { steps: paying(from('a', 'items.sku')) }, 'invalid_plan', /a list for “amount”, which takes a number/],
  ['text for a number', { steps: paying(value('40')) }, 'invalid_plan', /text for “amount”/],
  ['an argument that is not taken', { steps: [step('a', 'refund', { inputs: { amout: value(4) } })] }, 'invalid_plan', /“amout”.*takes only: orderId, amount/],
  ['a skill that is not theirs', { steps: [step('a', 'secret')] }, 'unknown_capability', /^No available agent offers “secret”\.$/],
  ['another’s record', { steps: [step('a', 'lookup', { inputs: { customerId: value('C2') } })], principal: CUSTOMER }, 'not_permitted', /own records/],
  ['an end user who owns nothing', { steps: [step('a', 'lookup')], principal: { kind: 'end_user' } }, 'not_permitted', /own records/],
  ['a skipped lookup', { steps: [step('a', 'lookup'), step('b', 'track', { after: ['a'], inputs: { orderId: value('O2') } })] }, 'not_permitted', /“orderId” from the same field of a “lookup” step/],
  ['a data domain', { steps: [step('a', 'payroll')], limits: { dataDomains: ['sales'] } }, 'data_domain', /hr data/],
  ['the tier', { steps: [step('a', 'refund')], limits: { tierCeiling: 2 } }, 'tier_ceiling', /tier 3.*up to tier 2/],
  ['writes to one record', { steps: [refund('a', value('O1')), refund('b', value(' o1'))] }, 'invalid_plan', /“a” and “b” could change the same record/],
  ['writes to what may be one record', { steps: [refund('a', value('O1')), step('b', 'refund')] }, 'invalid_plan', /same record/],
  ['the deadline', { steps: payroll({ after: ['a'] }), limits: { deadlineMs: 7000, costLimitMicros: 2e6 } }, 'too_slow', /8 s between them.*7 s/],
  ['the cost', { steps: payroll() }, 'over_budget', /\$1\.20 at least.*\$1\.00/],
  ['constraints that nobody meets', { steps: [step('a', 'payroll', { constraints: { maxLatencyMs: 100 } })] }, 'unknown_capability', /constraints/],
  ['a plan that is not a stored workflow', { steps: [step('a', 'lookup')], limits: { workflowsOnly: true } }, 'workflow_required', /not one of them/],
  ['two faults', { steps: [step('a', 'refund'), step('b', 'payroll')], limits: { tierCeiling: 1, dataDomains: [] } }, 'tier_ceiling', /tier 3.*hr data/],
])('%s is refused, with the cause', (_, given, reason, message) => {
  expect(judge({ skills: SKILLS, ...given })).toEqual({ reason, message: expect.stringMatching(message) });
});

// prettier-ignore
test.each([
  ['wires that keep their contracts', { steps: [step('a', 'lookup'), step('b', 'refund', { inputs: { amount: from('a', 'total'), orderId: from('a', 'items.0.sku') } })] }],
  ['writes to different records', { steps: [refund('a', value('O1')), refund('b', value('O2'))] }],
  ['writes to records that were looked up apart', { steps: ['1', '2'].flatMap((n) => [step(`l${n}`, 'lookup', { inputs: { orderId: value(n) } }), refund(`r${n}`, from(`l${n}`, 'orderId'))]) }],
  ['writes in order, however far apart', { steps: [refund('a', value('O1')), step('b', 'lookup', { after: ['a'] }), refund('c', value('O1'), { after: ['b'] })] }],
  ['slow steps side by side', { steps: payroll(), limits: { deadlineMs: 7000, costLimitMicros: 2e6 } }],
  ['an optional step whose constraints nobody meets', { steps: [step('a', 'payroll', { onFailure: 'proceed', constraints: { maxLatencyMs: 100 } })] }],
])('%s pass', (_, given) => {
  expect(judge({ skills: SKILLS, ...given }).outline).toHaveLength(given.steps.length);
});

test('a planner’s plan is given the lookup and the order that it lacks', () => {
  const steps = [
    step('t', 'track', { inputs: { orderId: value('O1') } }),
    refund('a', value('O1')),
    refund('b', value('O1')),
  ];
  const { plan, outline } = judge({ skills: SKILLS, source: 'model', steps });
  const lookup = plan.steps.find(({ capability }) => capability === 'lookup');
  expect(lookup.inputs).toEqual({ orderId: value('O1') });
  expect(plan.steps.find(({ id }) => id === 't').inputs).toEqual({ orderId: from(lookup.id, 'orderId') });
  expect(outline.find(({ id }) => id === 'b').after).toEqual(['a']);
});

describe('generated plans', () => {
  const KEYS = ['k0', 'k1', 'k2', 'k3'];
  const IDS = ['a', 'b', 'c', 'd', 'e'];
  /** Mostly the harmless case, so that many plans pass and each of the others fails for few reasons. */
  const seldom = (rare, usual) =>
    fc.oneof({ arbitrary: fc.constant(usual), weight: 7 }, { arbitrary: rare, weight: 1 });
  const oneOf = (...values) => fc.constantFrom(...values);

  const member = fc.record({
    tier: oneOf(1, 1, 2, 3),
    priceMicros: oneOf(0, 1000, 30_000, null),
    dataDomains: seldom(fc.subarray(['hr', 'sales']), []),
    permittedRoles: seldom(oneOf(['admin']), []),
    permittedTeamIds: seldom(oneOf(['other'], ['team']), []),
    bindings: seldom(oneOf({ customerId: 'customerId' }), {}),
    record: fc.record({ meanLatencyMs: oneOf(10, 600) }),
  });
  const family = fc.tuple(
    fc.array(member, { minLength: 1, maxLength: 2 }),
    seldom(oneOf({ orderId: 'k0' }), {}),
  );
  const skills = fc.array(family, { minLength: 4, maxLength: 4 }).map((families) =>
    families.flatMap(([members, lookups], place) =>
      members.map((fields, index) =>
        capabilityOf(KEYS[place], {
          id: `${place}.${index}`,
          inputSchema: object({ orderId: TEXT, customerId: TEXT }),
          outputSchema: object({ orderId: TEXT, late: { type: 'boolean' } }),
          lookups: place === 0 ? {} : lookups,
          ...fields,
        }),
      ),
    ),
  );
  const stepAt = (place) => {
    const earlier = IDS.slice(0, place);
    const handed = fc.tuple(oneOf(...earlier, 'a'), oneOf('orderId', 'orderId', 'late', 'nothing'));
    return fc.record({
      id: fc.constant(IDS[place]),
      capability: oneOf(...KEYS),
      after: fc
        .tuple(fc.subarray(earlier), seldom(seldom(fc.subarray(IDS), []), []))
        .map((lists) => lists.flat()),
      inputs: fc
        .tuple(
          oneOf('O1', 'O2').map(value),
          seldom(
            handed.map((wire) => from(...wire)),
            null,
          ),
          seldom(oneOf('C1', 'C2'), null),
        )
        .map(([stated, wired, customer]) => ({
          orderId: wired ?? stated,
          ...(customer && { customerId: value(customer) }),
        })),
    });
  };
  const cases = fc.record({
    skills,
    steps: fc
      .integer({ min: 1, max: 5 })
      .chain((length) => fc.tuple(...IDS.slice(0, length).map((_, place) => stepAt(place)))),
    source: oneOf('workflow', 'cache', 'model', 'builtin'),
    origin: oneOf(undefined, { key: 'stored', version: 1 }),
    callers: seldom(oneOf(['x'], ['x', 'y'], ['agent of k1']), undefined),
    principal: fc.record({ kind: oneOf('person', 'end_user'), attributes: oneOf({}, { customerId: 'C1' }) }),
    limits: fc.record({
      tierCeiling: oneOf(1, 2, 3, 3, 3, 3),
      dataDomains: oneOf(null, [], ['hr']),
      costLimitMicros: seldom(oneOf(0, 11_000, 40_000), 1e6),
      deadlineMs: seldom(oneOf(500, 1000), 60_000),
      stepLimit: seldom(oneOf(1, 3), 200),
      depthLimit: oneOf(0, 1, 3),
      workflowsOnly: seldom(oneOf(true), false),
    }),
  });

  /** Whether the requester could be sent to this agent at all. */
  function allowed(skill, { limits, principal, callers = [] }) {
    if (skill.tier > limits.tierCeiling || (skill.priceMicros ?? 10_000) > limits.costLimitMicros)
      return false;
    if (limits.dataDomains && skill.dataDomains.some((domain) => !limits.dataDomains.includes(domain)))
      return false;
    if (skill.permittedRoles.includes('admin') || skill.permittedTeamIds.includes('other')) return false;
    if (skill.bindings.customerId && principal.kind === 'end_user' && !principal.attributes.customerId)
      return false;
    return !callers.includes(skill.agentId);
  }

  /** The rules, written again by brute force with none of the product's code. Returns those that the steps break. */
  function broken(steps, given) {
    const { skills: all, limits, principal, callers = [], source, origin } = given;
    const find = (id) => steps.find((one) => one.id === id);
    const parents = (one) => [...one.after, ...Object.values(one.inputs).flatMap((wire) => wire.step ?? [])];
    const reaches = (one, id, hops = steps.length) =>
      hops > 0 && parents(one).some((parent) => parent === id || reaches(find(parent), id, hops - 1));
    if (
      steps.some((one) => parents(one).some((id) => !find(id))) ||
      steps.some((one) => reaches(one, one.id))
    )
      return ['order'];
    const agents = (one) => all.filter((skill) => skill.key === one.capability && allowed(skill, given));
    if (steps.some((one) => agents(one).length === 0)) return ['gate'];

    const least = (one, measure) => Math.min(...agents(one).map(measure));
    const finish = (one) =>
      least(one, (skill) => skill.record.meanLatencyMs) +
      Math.max(0, ...parents(one).map((id) => finish(find(id))));
    const writes = (one) => agents(one).some(({ tier }) => tier > 1);
    const orderOf = ({ inputs: { orderId } }) =>
      orderId.value ?? (writes(find(orderId.step)) ? undefined : orderOf(find(orderId.step)));
    const own = principal.attributes.customerId;
    const differ = (one, other) => one !== undefined && other !== undefined && one !== other;
    const customerOf = (one) =>
      own && agents(one).every(({ bindings }) => bindings.customerId) ? own : one.inputs.customerId?.value;
    const apart = (one, other) =>
      reaches(one, other.id) ||
      reaches(other, one.id) ||
      differ(orderOf(one), orderOf(other)) ||
      differ(customerOf(one), customerOf(other));
    const faults = {
      steps: steps.length > limits.stepLimit,
      depth: callers.length > limits.depthLimit,
      source: limits.workflowsOnly && (source !== 'workflow' || !origin),
      cost:
        steps.reduce((sum, one) => sum + least(one, (skill) => skill.priceMicros ?? 10_000), 0) >
        limits.costLimitMicros,
      deadline: steps.some((one) => finish(one) > limits.deadlineMs),
      contract: steps.some(({ inputs }) => ['late', 'nothing'].includes(inputs.orderId.path)),
      binding: steps.some(
        (one) =>
          agents(one).some(({ bindings }) => bindings.customerId) &&
          differ(own, one.inputs.customerId?.value),
      ),
      lookup: steps.some(
        (one) => agents(one)[0].lookups.orderId && find(one.inputs.orderId.step)?.capability !== 'k0',
      ),
      writes: steps.some((one) =>
        steps.some((other) => one !== other && writes(one) && writes(other) && !apart(one, other)),
      ),
    };
    return Object.keys(faults).filter((rule) => faults[rule]);
  }

  test('never pass when they leave their envelope, and a person’s always pass when they keep to it', () => {
    const seen = {};
    fc.assert(
      fc.property(cases, (given) => {
        const verdict = judge(given);
        const faults = broken(given.steps, given);
        const kind = faults.length === 0 ? 'none' : faults.length === 1 ? faults[0] : 'several';
        seen[kind] = (seen[kind] ?? 0) + 1;
        if (verdict.plan) expect(broken(verdict.plan.steps, given)).toEqual([]);
        else expect(verdict.message).toMatch(/\w.*\.$/);
        if (given.source === 'workflow')
          expect(Boolean(verdict.plan), verdict.message).toBe(faults.length === 0);
      }),
      { seed: 6, numRuns: 5000 },
    );
    // Each rule must have been the only one broken often enough for a missing check to show.
    const rules = [
      'none',
      'order',
      'gate',
      'steps',
      'depth',
      'source',
      'cost',
      'deadline',
      'contract',
      'binding',
      'lookup',
      'writes',
    ];
    expect(
      rules.filter((rule) => !(seen[rule] >= 5)),
      JSON.stringify(seen),
    ).toEqual([]);
  });
});
