import { expect, it } from 'vitest';
import { barrier } from '../../testing/agents';
import { APPROVE, REJECT, age, decide, noticesOf } from '../../testing/reviews';
import { ringAlarms } from '../sla/ring';

export function raceTests(box, { newDesk, rowOf, TWO }) {
  const outcomesOf = async (promises) =>
    (await Promise.allSettled(promises)).map((one) => one.value ?? one.reason.data?.code ?? one.reason);

  /** Starts the contenders while the run's row is locked, so that they all arrive before any can win. */
  async function race(runId, contenders) {
    if (box.platform.embedded) return outcomesOf(contenders.map((start) => start()));
    const gate = barrier();
    const holding = box.platform.db.$transaction(async (db) => {
      await db.$executeRaw`SELECT 1 FROM "Run" WHERE id = ${runId}::uuid FOR UPDATE`;
      const [{ pid }] = await db.$queryRaw`SELECT pg_backend_pid() AS pid`;
      await gate.wait();
      const blocked = async () => {
        await db.$executeRaw`SELECT pg_stat_clear_snapshot()`;
        return (
          await db.$queryRaw`SELECT count(*)::int AS n FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND pid <> ${pid}`
        )[0].n;
      };
      await expect.poll(blocked).toBeGreaterThanOrEqual(Math.min(contenders.length, 10));
    });
    await gate.reached;
    const outcomes = outcomesOf(contenders.map((start) => start()));
    gate.release();
    await holding;
    return outcomes;
  }
  const endingsOf = (id) =>
    box.platform.db.event.count({
      where: {
        stream: `review:${id}`,
        type: { in: ['review.decided', 'review.expired', 'review.withdrawn'] },
      },
    });

  it.each([
    ['approve', () => APPROVE],
    ['disagree', (index) => (index % 2 ? APPROVE : REJECT)],
  ])('gives one outcome and at most one execution when 20 people %s at once', async (_name, choiceOf) => {
    const desk = await newDesk();
    const people = await Promise.all(Array.from({ length: 20 }, () => desk.person('reviewer')));
    const { runId, id } = await desk.refund();
    const outcomes = await race(
      runId,
      people.map((person, index) => () => decide(person, id, choiceOf(index))),
    );
    const won = outcomes.filter((outcome) => outcome !== 'CONFLICT');
    expect(won).toHaveLength(1);
    const approved = won[0].outcome === 'approved';
    expect((await desk.ended(runId)).status).toBe(approved ? 'completed' : 'refused');
    expect([desk.agent.calls.length, (await rowOf(id)).votes.length, await endingsOf(id)]).toEqual([
      approved ? 1 : 0,
      1,
      1,
    ]);
  });

  it('takes exactly two of 20 simultaneous votes when two are needed', async () => {
    const desk = await newDesk({ rules: TWO });
    const people = await Promise.all(Array.from({ length: 20 }, () => desk.person('reviewer')));
    const { runId, id } = await desk.refund({ amount: 900 });
    const outcomes = await race(
      runId,
      people.map((person) => () => decide(person, id)),
    );
    expect(outcomes.filter((outcome) => outcome !== 'CONFLICT')).toHaveLength(2);
    await desk.ended(runId);
    expect(desk.agent.calls).toHaveLength(1);
  });

  it('gives one outcome when a decision meets the moment of expiry', async () => {
    const desk = await newDesk();
    for (const marginMs of [-1000, 0, 30, 60, 120, 60_000]) {
      const { runId, id } = await desk.refund();
      const sent = desk.agent.calls.length;
      await age(box.platform, id, ((await rowOf(id)).expiresAt - Date.now() - marginMs) / 60_000);
      const [verdict] = await outcomesOf([decide(desk.reviewer, id), ringAlarms(box.platform)]);
      const approved = verdict !== 'CONFLICT';
      if (marginMs <= 0) expect(approved).toBe(false);
      expect((await desk.ended(runId)).reason).toBe(approved ? 'answered' : 'review_expired');
      expect([desk.agent.calls.length - sent, await endingsOf(id)]).toEqual([approved ? 1 : 0, 1]);
    }
  });

  it('gives one outcome when a decision meets a cancellation', async () => {
    const desk = await newDesk();
    for (let round = 0; round < 6; round++) {
      const { runId, id } = await desk.refund();
      const sent = desk.agent.calls.length;
      const contenders = [
        () => decide(desk.reviewer, id),
        () => desk.requester.api.runs.cancel.mutate({ id: runId }),
      ];
      await race(runId, round % 2 ? contenders.reverse() : contenders);
      const run = await desk.ended(runId);
      const { state } = await rowOf(id);
      const calls = desk.agent.calls.length - sent;
      expect(await endingsOf(id)).toBe(1);
      // A call that went is never reported as cancelled, and one that was withdrawn never goes.
      expect([state, run.steps[0].status === 'completed', calls]).toBeOneOf([
        ['decided', true, 1],
        ['decided', false, 0],
        ['withdrawn', false, 0],
      ]);
    }
  });

  it('takes the item out of the queue when its run is cancelled', async () => {
    const desk = await newDesk();
    const { runId, id } = await desk.refund();
    await desk.requester.api.runs.cancel.mutate({ id: runId });
    await desk.ended(runId);
    await expect(decide(desk.reviewer, id)).rejects.toThrow(/withdrawn/);
    expect(await desk.listed()).toEqual([]);
    expect(await noticesOf(desk.reviewer)).toMatchObject([{ kind: 'opened', read: true }]);
    expect(await noticesOf(desk.requester)).toMatchObject([{ kind: 'outcome' }]);
  });
}
