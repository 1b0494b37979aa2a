import type { z } from 'zod';
import type { Tier } from './capability';
import type { Envelope } from './envelope';
import type { JsonObject } from './json';
import type { Principal } from './principal';
import type { Source, StepResult } from './result';

/** The call that a built-in tool serves. It has passed the gate and is on record. */
export interface ToolContext<Host> {
  platform: Host;
  /** Whom the work is for: the run's requester, or the holder of the key. */
  principal: Principal;
  /** The run's limits. Outside a run, those of the key's use case, with a case of its own. */
  envelope: Envelope;
  release: number;
  /** Null for a call that is made outside a run. */
  runId: string | null;
  /** The step of that run: the tool's own, or the one whose agent asks. */
  stepId: string | null;
  /** The agent that asks. Null for a plan step, and for an API key. */
  agentId: string | null;
  /** The same on every attempt of one call. */
  callKey: string;
  /** In milliseconds. It lags the real time in generated history. */
  now: number;
  signal: AbortSignal;
}

export interface ToolOutput {
  text: string;
  data?: JsonObject;
  status?: StepResult['status'];
  /** They go into the call's event, and to whoever called. */
  sources?: Source[];
}

/** A tool that runs inside Signalbox. It is entitled, gated, stopped and recorded like any other. */
export interface BuiltinTool<Host, Args = unknown> {
  /** The id that plans and MCP clients name, such as `corpus.search`. */
  key: string;
  title: string;
  description: string;
  input: z.ZodType<Args>;
  tier: Tier;
  idempotent: boolean;
  /** Empty when the tool keeps to `envelope.dataDomains` by itself. */
  dataDomains: string[];
  /** Above tier 1: what it changes, and how a person finds out whether a call took effect. */
  sideEffects?: string;
  reconciliation?: string;
  /** A `Refusal` that it throws reaches the caller as the tool's error. */
  run(context: ToolContext<Host>, args: Args): Promise<ToolOutput>;
}
