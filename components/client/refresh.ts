import type { Query, QueryClient } from '@tanstack/react-query';
import { isJsonObject } from '@/server/domain/json';
import type { LiveUpdate } from '@/server/domain/live';

export type LiveTopic = LiveUpdate['topics'][number] | 'runs';

/** What makes each router's queries out of date. A query overrides it with `meta.live`. */
const TOPICS_OF_ROUTER: Record<string, LiveTopic[]> = {
  runs: ['runs'],
  reviews: ['reviews'],
  queues: ['reviews', 'policy'],
  oversight: ['reviews'],
  notices: ['notices'],
  agents: ['registry', 'policy'],
  discovery: ['registry', 'policy'],
  policy: ['policy'],
  releases: ['policy'],
  workflows: ['policy'],
  tools: ['registry', 'policy'],
};

/** On a busy installation a list would otherwise be fetched without pause. */
const LIST_GAP_MS = 1000;

function describe(query: Query): { topics: LiveTopic[]; runId: unknown } {
  const [path, details] = query.queryKey;
  const router = Array.isArray(path) ? String(path[0]) : '';
  const input = isJsonObject(details) && isJsonObject(details.input) ? details.input : {};
  return {
    topics: query.meta?.live ?? TOPICS_OF_ROUTER[router] ?? [],
    runId: router === 'runs' ? input.id : undefined,
  };
}

/** An update, or all that any update could touch, or everything. */
type Change = LiveUpdate | 'live' | 'everything';

/** Returns a function that fetches again whatever a change touches. */
export function createRefresher(client: QueryClient): (change: Change) => void {
  const waiting = new Set<Query>();

  async function refresh(query: Query, gapMs: number): Promise<void> {
    if (waiting.has(query)) return;
    waiting.add(query);
    // A fetch under way may have read the old state, and cancelling it could starve the screen.
    await query.promise?.catch(() => undefined);
    const pause = query.state.dataUpdatedAt + gapMs - Date.now();
    if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
    waiting.delete(query);
    await client.invalidateQueries({ queryKey: query.queryKey, exact: true });
  }

  return (change) => {
    for (const query of client.getQueryCache().getAll()) {
      const { topics, runId } = describe(query);
      const touches = (topic: LiveTopic): boolean =>
        typeof change === 'string' ||
        (topic === 'runs'
          ? change.runIds.some((id) => runId === undefined || id === runId)
          : change.topics.includes(topic));
      if (change === 'everything') void refresh(query, 0);
      else if (topics.some(touches)) void refresh(query, runId ? 0 : LIST_GAP_MS);
    }
  };
}
