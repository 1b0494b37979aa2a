import type { Inputs, Outputs } from '@/components/client/trpc';

export type Row = Outputs['reviews']['list']['items'][number];
export type Item = Outputs['reviews']['get'];
export type Call = NonNullable<Item['call']>;
export type Verdict = Outputs['reviews']['decide'];
export type Reveal = NonNullable<Verdict['seed']>;
export type Decision = Outputs['reviews']['myDecisions']['items'][number];
export type Filter = Pick<Inputs['reviews']['next'], 'queueKey' | 'kind' | 'priority'>;

/** Everything that ends a reviewer's turn on an item. */
export type Move =
  | { type: 'decide'; choice: Inputs['reviews']['decide']['choice'] }
  | { type: 'ask' | 'escalate'; text: string }
  | { type: 'reassign'; personId: string };
