import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createRefresher } from './refresh';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A query on screen whose every fetch reads `server.value` at once and answers 50 ms later. */
function watch(client, server, path, input = undefined) {
  const queryFn = vi.fn(() => {
    const { value } = server;
    return new Promise((resolve) => setTimeout(resolve, 50, value));
  });
  const observer = new QueryObserver(client, { queryKey: [path, { input, type: 'query' }], queryFn });
  observer.subscribe(() => {});
  return { fetches: () => queryFn.mock.calls.length, shown: () => observer.getCurrentResult().data };
}

test('a change during the first fetch is not lost', async () => {
  const [client, server] = [new QueryClient(), { value: 'running' }];
  const run = watch(client, server, ['runs', 'get'], { id: 'a' });
  server.value = 'completed';
  createRefresher(client)({ runIds: ['a'], topics: [] });
  await vi.advanceTimersByTimeAsync(200);
  expect(run.shown()).toBe('completed');
});

test('a flood of updates keeps a list current at a gentle pace, and leaves other queries alone', async () => {
  const [client, server] = [new QueryClient(), { value: 0 }];
  const list = watch(client, server, ['runs', 'list'], {});
  const others = [
    watch(client, server, ['runs', 'get'], { id: 'quiet' }),
    watch(client, server, ['policy', 'stops']),
  ];
  const refresh = createRefresher(client);
  while (server.value < 300) {
    server.value++;
    refresh({ runIds: ['busy'], topics: ['reviews'] });
    await vi.advanceTimersByTimeAsync(10);
  }
  expect(list.shown()).toBeGreaterThan(150);
  await vi.advanceTimersByTimeAsync(2000);
  expect(list.shown()).toBe(300);
  expect(list.fetches()).toBeLessThan(6);
  expect(others.map((query) => query.fetches())).toEqual([1, 1]);

  refresh('everything');
  await vi.advanceTimersByTimeAsync(100);
  expect(others.map((query) => query.shown())).toEqual([300, 300]);
});

test('when the first stream opens, live queries catch up and a report is not read twice', async () => {
  const [client, server] = [new QueryClient(), { value: 'before' }];
  const [queue, report] = [
    watch(client, server, ['reviews', 'list']),
    watch(client, server, ['insights', 'adoption']),
  ];
  server.value = 'after';
  createRefresher(client)('live');
  await vi.advanceTimersByTimeAsync(2000);
  expect([queue.shown(), report.fetches()]).toEqual(['after', 1]);
});
