import type { Outputs } from '@/components/client/trpc';

export type Stored = Outputs['workflows']['get'];
export type Checked = Outputs['workflows']['check'];
