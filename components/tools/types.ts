import type { Outputs } from '@/components/client/trpc';

export type ListedTool = Outputs['tools']['list']['items'][number];
export type Tool = Outputs['tools']['get'];
export type Holder = Tool['holders'][number];
export type ToolServer = Outputs['tools']['servers']['items'][number];
