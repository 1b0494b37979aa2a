import { createTRPCClient, httpLink } from '@trpc/client';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import { createContext, use } from 'react';
import { queryClient } from '@/components/client/trpc';
import type { DemoRouter } from '@/examples/company/router';

export const DemoContext = createContext(false);

/** True under `signalbox demo`. Under `serve` there is nothing at the other end of `demo`. */
export function useIsDemo(): boolean {
  return use(DemoContext);
}

export const demo = createTRPCOptionsProxy<DemoRouter>({
  client: createTRPCClient<DemoRouter>({ links: [httpLink({ url: '/api/demo' })] }),
  queryClient,
});
