import type { Inputs, Outputs } from '@/components/client/trpc';

export type Agent = Outputs['agents']['get'];
export type Version = Agent['versions'][number];
export type Skill = Version['skills'][number];
export type Instance = Version['instances'][number];

export type CardSource = Inputs['agents']['inspect'];
export type Inspection = Outputs['agents']['inspect'];
export type Credential = NonNullable<CardSource['credential']>;
