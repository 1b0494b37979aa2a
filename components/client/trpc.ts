import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { TRPCClientError, createTRPCClient, httpLink } from '@trpc/client';
import type { inferRouterInputs, inferRouterOutputs } from '@trpc/server';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import { messageOf, statusOf } from '@/components/ui/error-message';
import { toast } from '@/components/ui/toast';
import type { AppRouter } from '@/server/api/router';
import type { LiveTopic } from './refresh';

export type Inputs = inferRouterInputs<AppRouter>;
export type Outputs = inferRouterOutputs<AppRouter>;

declare module '@tanstack/react-query' {
  interface Register {
    /** `live` replaces the topics on which a query is fetched again. */
    queryMeta: { live?: LiveTopic[] };
    mutationMeta: {
      /** A failed mutation shows a toast, unless its form shows the error. */
      inlineError?: boolean;
      /** It is pending until its router's queries are fetched again, so nothing old can be exported or edited. */
      untilFresh?: boolean;
    };
  }
}

// Queries run only in the browser, so one client for the module never holds two people's data.
export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine or its network, whatever the browser thinks of the internet.
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 2 && (statusOf(error) ?? 500) >= 500,
    },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error) {
      // The session has ended. Loading the page again shows the sign-in form at the same address.
      if (error instanceof TRPCClientError && statusOf(error) === 401) window.location.reload();
    },
  }),
  mutationCache: new MutationCache({
    onError(error, _variables, _context, mutation) {
      if (!mutation.meta?.inlineError) toast(messageOf(error), 'danger');
    },
    async onSuccess(_data, _variables, _context, mutation) {
      const path = mutation.options.mutationKey?.[0];
      if (!Array.isArray(path)) return;
      const refreshed = queryClient.invalidateQueries({ queryKey: [[path[0]]] });
      if (mutation.meta?.untilFresh) await refreshed;
    },
  }),
});

/** For a call outside a hook: `api.runs.get.query({ id })`. */
export const api = createTRPCClient<AppRouter>({ links: [httpLink({ url: '/api/trpc' })] });

/** `useQuery(trpc.runs.get.queryOptions({ id }))`. A mutation refreshes the queries of its own router. */
export const trpc = createTRPCOptionsProxy<AppRouter>({ client: api, queryClient });
