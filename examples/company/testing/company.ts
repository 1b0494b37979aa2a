import { createTRPCClient, httpLink } from '@trpc/client';
import { beforeAll } from 'vitest';
import { useSignalbox } from '../../../server/testing/signalbox';
import { companyOf } from '../company';
import { demoEndpoints } from '../endpoints';

/** The product and the example company, with no history, for a whole test file. */
export function useCompany(settings = {}) {
  const box = useSignalbox(settings, { demo: demoEndpoints });
  const actors = new Map();
  const demo = {
    box,
    /** The client of /api/demo. */
    controls: undefined,
    as: (key) => actors.get(key),
    /** Resolves with the run once it has ended or waits for a person. */
    async ask(request, { as = 'requester', ...more } = {}) {
      const { id } = await actors.get(as).api.runs.start.mutate({ request, ...more });
      return box.settled(id, { as: actors.get(as) });
    },
  };
  beforeAll(async () => {
    for (const { key, id } of companyOf(box.platform).signIns) actors.set(key, await box.signedIn(id));
    demo.controls = createTRPCClient({
      links: [httpLink({ url: `${box.url}/api/demo`, headers: box.admin.headers })],
    });
  });
  return demo;
}
