import type { Outputs } from '@/components/client/trpc';

export type Figures = Outputs['oversight']['figures'];
export type QueueFigures = Figures['queues'][number];
export type ReviewerFigures = Figures['reviewers'][number];
export type Proportion = Figures['total']['sla'];
