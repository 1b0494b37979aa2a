import type { Outputs } from '@/components/client/trpc';

export type Run = Outputs['runs']['get'];
export type Step = Run['steps'][number];
export type Explanation = Outputs['runs']['explain'];
export type StepStory = Explanation['steps'][number];
export type Span = StepStory['spans'][number];

/** The graph, the log and the timeline share one selected step. Selecting it again clears it. */
export interface Selection {
  stepId: string;
  toggle(stepId: string): void;
}
