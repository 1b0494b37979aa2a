import type { z } from 'zod';

/** What a skill has to work with besides its arguments. */
export interface Call {
  /** The same on every retry. Give it to the systems that you write to, as their idempotency key. */
  id: string;
  /** The step's instruction, or the requester's reply after `Unclear`. */
  text: string;
  /** Aborted when the task is cancelled. */
  signal: AbortSignal;
  /** A key for this call alone, with the addresses of the model gateway and the tools. */
  grant?: { token: string; gatewayUrl: string; toolsUrl: string };
  /** A JWT that names the run's principal, for an agent that is set to get one. It has not been verified. */
  identityToken?: string;
}

export interface Outcome<Data> {
  data: Data;
  /** What a person reads. By default the data, as JSON. */
  text?: string;
  status?: 'success' | 'partial' | 'not_found';
  confidence?: number;
  sources?: { id: string; title?: string; date?: string }[];
  /** What this call cost, when that is not the skill's price. Calls to the gateway are counted already. */
  costUsd?: number;
}

export interface Skill<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  id: string;
  name?: string;
  description: string;
  tags?: string[];
  examples?: string[];
  input: Input;
  output: Output;
  /** This and the next three are claims on the card. An owner decides whether to take them. */
  riskTier?: 1 | 2 | 3;
  idempotent?: boolean;
  costUsd?: number;
  timeoutMs?: number;
  run(input: z.output<Input>, call: Call): Outcome<z.input<Output>> | Promise<Outcome<z.input<Output>>>;
}

export interface Agent {
  name: string;
  description: string;
  version?: string;
  organization?: string;
  skills: Skill[];
}

/** Ties a function to its two contracts. */
export function skill<Input extends z.ZodType, Output extends z.ZodType>(spec: Skill<Input, Output>): Skill {
  return spec;
}

/** A business no. The task is rejected with this message, and the agent's health is untouched. */
export class Declined extends Error {}

/** Asks the requester this. The skill runs again with the same arguments, and the reply in `call.text`. */
export class Unclear extends Error {}

/** A failure whose message the caller may read. That of any other error stays in this process. */
export class Failed extends Error {}
