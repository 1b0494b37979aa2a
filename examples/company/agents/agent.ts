import type { z } from 'zod';
import type { Outcome } from '../../../server/kit';
import type { Records } from '../data/records';
import type { Ledger } from './ledger';

export { Declined, Unclear, type Outcome } from '../../../server/kit/agent';

export const STAFF_TEAMS = ['Support', 'IT', 'Sales', 'Finance', 'Logistics', 'People'] as const;
export type StaffTeam = (typeof STAFF_TEAMS)[number];

/** What a skill has to work with besides its arguments. */
export interface Call {
  /** The message's text part. */
  text: string;
  records: Records;
  ledger: Ledger;
  /** Given to an agent that is entitled to a tool. */
  grant?: { token: string; toolsUrl: string };
}

export interface Skill<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples: string[];
  input: Input;
  output: Output;
  priceUsd: number;
  /** Unset means that it only reads. */
  tier?: 2 | 3;
  /** Argument name to the attribute of the requester that fixes it. */
  bindings?: Record<string, string>;
  answer(input: z.output<Input>, call: Call): Outcome<z.input<Output>> | Promise<Outcome<z.input<Output>>>;
}

/** Ties a skill's logic to its two contracts. */
export function skill<Input extends z.ZodType, Output extends z.ZodType>(spec: Skill<Input, Output>): Skill {
  return spec;
}

export interface ExampleAgent {
  slug: string;
  name: string;
  description: string;
  team: StaffTeam;
  version: string;
  skills: Skill[];
  /** How long a call usually takes. */
  latencyMs: number;
  instances?: number;
  /** The share of calls that fail with nothing switched. */
  failureRate?: number;
  openToCustomers?: boolean;
  /** It runs, and waits for a person to register it. */
  unregistered?: boolean;
}
