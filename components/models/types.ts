import type { Outputs } from '@/components/client/trpc';

export type Overview = Outputs['models']['overview'];
export type Upstream = Overview['upstreams'][number];
export type SavedRoute = Overview['routes'][number];
