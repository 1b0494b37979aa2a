import { expect, it } from 'vitest';
import { copyWaitingRun } from '../testing/copy-waiting-run';
import { ON_POSTGRES } from '../testing/database';
import { decide, useDesks } from '../testing/reviews';
import { ENDED } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';

// Filling the embedded database is slow, and left to `npm run bench -- queue`.
const ITEMS = ON_POSTGRES ? 10_000 : 1000;

const box = useSignalbox();
const newDesk = useDesks(box);

// The times are reported with --reporter=verbose, and never asserted.
it(`pages a queue of ${ITEMS} items in order, and serves the next one from its head`, async ({
  annotate,
}) => {
  const { reviewer, ...desk } = await newDesk();
  const first = await desk.refund();
  await copyWaitingRun(box.platform, first.id, ITEMS - 1);
  expect(await reviewer.api.reviews.summary.query()).toMatchObject({ open: ITEMS, workable: ITEMS });

  const rows = [];
  let cursor;
  do {
    const page = await reviewer.api.reviews.list.query({ cursor, limit: 200 });
    rows.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor);
  expect(new Set(rows.map(({ id }) => id)).size).toBe(ITEMS);
  expect(rows.map(({ dueAt }) => dueAt)).toEqual(rows.map(({ dueAt }) => dueAt).sort());

  const times = { list: [], next: [], decide: [], summary: [] };
  async function timed(name, call) {
    const start = performance.now();
    const result = await call();
    times[name].push(performance.now() - start);
    return result;
  }
  for (const { id } of rows.slice(0, 21)) {
    await timed('summary', () => reviewer.api.reviews.summary.query());
    await timed('list', () => reviewer.api.reviews.list.query({}));
    expect((await timed('next', () => reviewer.api.reviews.next.mutate({}))).item.id).toBe(id);
    const { outcome } = await timed('decide', () => decide(reviewer, id));
    expect(outcome).toBe('approved');
    await box.settled((await box.platform.db.review.findUnique({ where: { id } })).runId, { status: ENDED });
  }
  await annotate(
    Object.entries(times)
      .map(([name, all]) => `${name} ${all.sort((a, b) => a - b)[10].toFixed(1)} ms`)
      .join(', '),
  );
});
