import type { z } from 'zod';
import type { statusSchema } from '../audit/integrity/status';
import type { RestoreStatus } from '../audit/restore/status';
import type { webhookSchema } from '../notices/webhooks';
import type { alertSchema } from '../operations/alerts/answer';
import type { overviewSchema } from '../operations/health/overview';
import type { searchStatusSchema } from '../registry/discovery/status';
import type { agentListSchema } from '../registry/read/list';
import { columns } from './columns';
import { CommandFailure, type Exit, type Remote } from './remote';

type Of<Schema> = z.infer<Schema>;

/** Each resolves with what is wrong and what to do about it, or with nothing. */
const CHECKS: Record<string, (get: <T>(path: string) => Promise<T>) => Promise<string | false | null>> = {
  async workers(get) {
    const { processes } = await get<Of<typeof overviewSchema>>('/operations/health?minutes=15');
    return (
      !processes.some(({ slots, lost }) => slots !== null && !lost) &&
      'No worker is alive, so no run moves. Start `signalbox serve --role worker`.'
    );
  },
  async dispatch(get) {
    const { stopped } = await get<RestoreStatus>('/restore');
    return stopped && 'Dispatch is stopped after a restore. See `signalbox dispatch status`.';
  },
  async agents(get) {
    const { items } = await get<Of<typeof agentListSchema>>('/agents?show=unhealthy');
    return listed(items, ({ name }) => name, 'Not every instance is healthy. See the Catalog');
  },
  async cards(get) {
    const { items } = await get<Of<typeof agentListSchema>>('/agents?show=changed');
    return listed(items, ({ name }) => name, 'A changed card waits for its owner');
  },
  async search(get) {
    const { state, reason } = await get<Of<typeof searchStatusSchema>>('/search/status');
    return (
      state === 'failed' && `Search runs on text alone, as the embedding model did not load. ${reason ?? ''}`
    );
  },
  async alerts(get) {
    const { items } = await get<{ items: Of<typeof alertSchema>[] }>('/alerts');
    const open = items.filter(({ resolvedAt }) => !resolvedAt);
    return listed(open, ({ text }) => text, 'Alerts are open. See Operations');
  },
  async 'dead letters'(get) {
    const { items } = await get<{ items: object[] }>('/dead-letters');
    return (
      items.length > 0 &&
      `Work that kept failing waits to be retried or discarded (${items.length}). See GET /dead-letters.`
    );
  },
  async webhooks(get) {
    const { items } = await get<{ items: Of<typeof webhookSchema>[] }>('/webhooks');
    const failing = items.filter(({ lastError }) => lastError);
    return listed(failing, ({ name, lastError }) => `${name} (${lastError})`, 'The last delivery failed');
  },
  async 'sign-in'(get) {
    return (await get<{ items: string[] }>('/sign-in/problems')).items.join(' ');
  },
  async evidence(get) {
    const { alerts, publishError } = await get<Of<typeof statusSchema>>('/evidence/integrity');
    const open = alerts.filter(({ acknowledged }) => !acknowledged);
    return (
      listed(open, ({ problem }) => problem, 'The log failed its self-check') ||
      (publishError && `Checkpoints are not being published: ${publishError}`)
    );
  },
};

function listed<T>(items: T[], nameOf: (item: T) => string, problem: string): string | false {
  const more = items.length > 5 ? ` and ${items.length - 5} more` : '';
  return items.length > 0 && `${problem}: ${items.slice(0, 5).map(nameOf).join(', ')}${more}`;
}

export async function doctor(server: Remote): Promise<Exit> {
  // Without a server or a valid key there is nothing to check, and this ends the command with the cause.
  await server.call('GET', '/me');
  const checks = await Promise.all(
    Object.entries(CHECKS).map(([name, check]) =>
      check((path) => server.call('GET', path)).then(
        (problem) => ({ name, result: problem ? 'problem' : 'ok', detail: problem || null }),
        (error: unknown) => {
          if (!(error instanceof CommandFailure)) throw error;
          return { name, result: error.exit === 'denied' ? 'skipped' : 'problem', detail: error.message };
        },
      ),
    ),
  );
  const ok = checks.every(({ result }) => result !== 'problem');
  server.print(
    { ok, checks },
    columns(checks.map(({ name, result, detail }) => [result, name, detail ?? ''])),
  );
  return ok ? 'ok' : 'no';
}
