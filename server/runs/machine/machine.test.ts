import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayRepeatBlindly } from '../../calls/call';
import { limitsSchema } from '../../domain/envelope';
import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import { advance } from './advance';
import { needOf, remaining, statusOf, wakeAtOf } from './read';
import { initialState, runStateSchema } from './state';

const RUN_ID = '01900000-0000-7000-8000-000000000000';
const LIMIT = 100;
const ref = { id: 'payload', digest: 'digest' };
const actor = actorOf(SYSTEM);

function freeze(value) {
  if (typeof value === 'object' && value) Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

const outlineOf = (steps) =>
  steps.map(({ tier, price, after, onFailure }, index) => {
    const before = [...new Set(after.filter((other) => other < index))].map((other) => `s${other}`);
    const id = `s${index}`;
    return {
      id,
      capability: id,
      family: id,
      name: id,
      after: before,
      needs: tier > 1 ? before : [],
      checks: false,
      onFailure,
      tier,
      floorMicros: price,
    };
  });

/** Plays the driver, the agents and the people around the machine, taking each turn that `choices` picks. */
function play(steps, source, choices, restores = []) {
  const envelope = {
    ...limitsSchema.parse({ costLimitMicros: LIMIT }),
    principalId: 'p',
    caseId: 'c',
    useCaseKey: 'u',
  };
  let state = initialState(RUN_ID, envelope, 0);
  const seen = { events: [], mayHaveActed: new Map(), waits: new Set(), underWay: new Map() };
  const pick = (options) => options[(choices.pop() ?? 0) % options.length];
  const specOf = (id) => steps[Number(id.slice(1))];

  function feed(input, now = state.clock + 1) {
    const next = advance(freeze(state), input, now);
    // The state must survive being stored.
    state = runStateSchema.parse(JSON.parse(JSON.stringify(next.state)));
    seen.events.push(...next.events.map((event) => ({ data: {}, ...event })));
    for (const write of next.writes) {
      const waitId = write.request?.waitId ?? write.waitId;
      if (write.write === 'withdrawal') seen.waits.delete(waitId);
      else if (waitId) seen.waits.add(waitId);
    }
    for (const effect of next.effects) if (effect.do === 'send') seen.underWay.set(effect.flight.seq, effect);
    expect(remaining(state).micros).toBeGreaterThanOrEqual(0);
  }

  function prepare(step) {
    const { tier, idempotent, price } = specOf(step.id);
    const action = {
      version: '1',
      contract: 'c',
      capabilityId: step.id,
      agentId: 'a',
      tier,
      idempotent,
      input: ref,
      digest: 'd',
      reservedMicros: price,
      priced: true,
    };
    if (state.envelope.restored && !step.cleared && !mayRepeatBlindly(action))
      return { next: 'doubt', action };
    if (price > remaining(state, step.id).micros) return { next: 'refuse', reason: 'over_budget' };
    if (tier === 3 && !step.approved) return { next: 'review', action, candidates: [], rule: null };
    const call = {
      ...action,
      attempt: step.attempts + 1,
      hedgeAfterMs: tier === 1 && idempotent ? 50 : undefined,
      key: step.id,
      instanceId: 'i',
      timeoutMs: 60_000,
      cutShort: false,
      sample: false,
      alone: pick([true, false]),
    };
    return { next: 'send', call, candidates: [], rule: null, clearedBy: null };
  }

  function agentTurn([seq, { stepId, flight, giveUp }]) {
    seen.underWay.delete(seq);
    const { attempt, reservedMicros } = flight.call;
    const paid = { costMicros: reservedMicros, basis: 'quoted', latencyMs: 1 };
    const failure = (reached, reason = 'agent_error') => ({ ...paid, outcome: 'failed', reason, reached });
    if (giveUp) return feed({ type: 'returned', stepId, attempt, result: failure('unknown', giveUp) });
    const result = pick([
      ...Array(4).fill({ ...paid, outcome: 'succeeded', result: ref, status: 'success', sources: [] }),
      ...(flight.task ? ['replied', 'unknown'] : ['not_sent', 'replied', 'unknown']).map((how) =>
        failure(how),
      ),
      null,
    ]);
    if (!flight.task && result?.reached !== 'not_sent') acted(stepId);
    if (!result && !flight.task) feed({ type: 'heard', stepId, attempt, task: { id: 't' } });
    feed({ type: 'returned', stepId, attempt, result });
  }
  const acted = (stepId) => seen.mayHaveActed.set(stepId, (seen.mayHaveActed.get(stepId) ?? 0) + 1);

  function personTurn(waitId) {
    if (waitId === state.pauseId) return feed({ type: 'resume', actor });
    seen.waits.delete(waitId);
    const approved = {
      outcome: 'approved',
      input: ref,
      digest: 'd',
      edited: false,
      approverIds: [],
      validUntil: 1,
    };
    const doubt = state.steps.find(({ phase }) => phase.waitId === waitId && phase.is === 'unknown');
    // Where "it did not happen" lets the call go ahead, the person has looked and tells the truth.
    const didHappen = doubt?.phase.restored && seen.mayHaveActed.has(doubt.id);
    const decisions = doubt
      ? [{ outcome: 'happened' }, { outcome: didHappen ? 'happened' : 'did_not_happen' }]
      : [approved, approved, { outcome: 'rejected', code: 'other' }];
    const decision = pick([...decisions, null]);
    const message = decision
      ? { type: 'decided', waitId, reviewId: 'r', decision, actor }
      : { type: 'wait_expired', waitId, actor };
    // A message that is delivered twice must count once.
    feed(message);
    feed(message);
  }

  function crash() {
    for (const { stepId, flight, giveUp } of seen.underWay.values())
      if (!flight.task && !giveUp) acted(stepId);
    seen.underWay.clear();
    feed({ type: 'resumed' });
  }

  /** Goes back some turns. What the agents did stays done. */
  function restore(back) {
    crash();
    const backup = backups[Math.max(0, backups.length - 1 - back)];
    state = backup.state;
    seen.events.length = state.seq - 1;
    seen.waits = new Set(backup.waits);
    seen.underWay.clear();
    feed({ type: 'resumed' });
    feed({ type: 'restored', actor });
  }

  const backups = [];
  feed({
    type: 'planned',
    planned: { ok: true, plan: ref, source, shape: 's', outline: outlineOf(steps), kept: [] },
  });
  while (!state.end || restores.length > 0) {
    if (state.end) restore(restores.pop());
    backups.push({ state, waits: [...seen.waits] });
    const need = needOf(state);
    if (need?.of === 'answer') {
      const answered = state.steps.some(({ phase }) => phase.is === 'completed');
      feed({
        type: 'answered',
        answer: answered ? ref : undefined,
        partial: state.steps.some(({ phase }) => phase.reason),
      });
    } else if (need?.of === 'replan') feed({ type: 'replanned', stepId: need.step.id, made: null });
    else if (need) feed({ type: 'prepared', stepId: need.step.id, preparation: prepare(need.step) });
    else {
      const turns = [
        ...[...seen.underWay].map((entry) => () => agentTurn(entry)),
        ...[...seen.waits].map((waitId) => () => personTurn(waitId)),
        ...(wakeAtOf(state) ? [() => feed({ type: 'tick' }, wakeAtOf(state))] : []),
      ];
      expect(turns, 'a run that has not ended must be waiting for something').not.toEqual([]);
      pick([
        ...turns,
        ...turns,
        ...turns,
        ...turns,
        crash,
        crash,
        ...['cancel', 'pause', 'pause'].map((type) => () => feed({ type, actor })),
      ])();
    }
  }
  return { state, ...seen };
}

const stepArbitrary = fc.record({
  tier: fc.constantFrom(1, 1, 2, 3),
  idempotent: fc.boolean(),
  price: fc.nat(30),
  onFailure: fc.constantFrom('degrade', 'propagate', 'proceed'),
  after: fc.array(fc.nat(5), { maxLength: 3 }),
});

test('whatever agents, people and crashes do, a run ends and keeps its rules', () => {
  const endings = new Set();
  const property = fc.property(
    fc.array(stepArbitrary, { minLength: 1, maxLength: 6 }),
    fc.constantFrom('workflow', 'builtin'),
    fc.array(fc.nat(1000), { minLength: 40, maxLength: 40 }),
    (steps, source, choices) => {
      const { state, events, mayHaveActed, waits } = play(steps, source, [...choices]);
      endings.add(state.end.reason);
      expect(state.seq).toBe(events.length + 1);
      expect(waits.size).toBe(0);
      expect(state.spentMicros).toBe(events.reduce((sum, { data }) => sum + (data.costMicros ?? 0), 0));
      if (state.end.reason === 'answered')
        expect(state.steps.every(({ phase }) => phase.is === 'completed')).toBe(true);
      for (const [index, step] of state.steps.entries()) {
        const story = events
          .filter(({ data }) => data.stepId === step.id)
          .map(({ type, data }) => data.outcome ?? type);
        if (!steps[index].idempotent) expect(mayHaveActed.get(step.id) ?? 0).toBeLessThanOrEqual(1);
        if (story.includes('succeeded'))
          expect(story.slice(story.indexOf('succeeded'))).not.toContain('call.sent');
        expect(step.flights).toBeUndefined();
        if (step.tier > 1 && step.attempts > 0) {
          expect(step.after.map((id) => state.steps.find((other) => other.id === id).phase.is)).toEqual(
            step.after.map(() => 'completed'),
          );
        }
        if (step.tier > 1 && step.phase.is !== 'completed') expect(statusOf(state)).not.toBe('completed');
      }
    },
  );
  fc.assert(property, { seed: 7, numRuns: 500 });
  // The generator must have reached the interesting ends.
  expect([...endings]).toEqual(
    expect.arrayContaining([
      'answered',
      'partial_answer',
      'cancelled',
      'review_rejected',
      'review_expired',
      'outcome_unknown',
      'over_budget',
      'not_recovered',
    ]),
  );
});

test('whichever earlier state is restored, and however often, no action is taken twice', () => {
  let sentAfterDoubt = 0;
  const property = fc.property(
    fc.array(stepArbitrary, { minLength: 1, maxLength: 5 }),
    fc.array(fc.nat(1000), { minLength: 60, maxLength: 60 }),
    fc.array(fc.nat(15), { minLength: 1, maxLength: 3 }),
    (steps, choices, restores) => {
      const { state, mayHaveActed, waits } = play(steps, 'workflow', [...choices], [...restores]);
      expect(waits.size).toBe(0);
      for (const [index, { id, cleared, attempts }] of state.steps.entries()) {
        if (!steps[index].idempotent) expect(mayHaveActed.get(id) ?? 0).toBeLessThanOrEqual(1);
        if (cleared && attempts > 0) sentAfterDoubt += 1;
      }
    },
  );
  fc.assert(property, { seed: 11, numRuns: 400 });
  expect(sentAfterDoubt).toBeGreaterThan(0);
});
