import { z } from 'zod';
import type { Caller } from '../../access/caller';
import type { JsonObject } from '../../domain/json';
import { MAX_REQUEST_LENGTH } from '../../domain/plan';
import { can, type Permission } from '../../domain/roles';
import { searchAgents } from '../../registry/discovery/search';
import { getRun } from '../../runs/read/get';
import { replySchema, replyToRun } from '../../runs/steer/reply';
import { newRunSchema } from '../../runs/start/request';
import { startRun } from '../../runs/start/start';
import { awaitRun } from '../../runs/read/watch';
import { parseInput } from '../errors';

/**
 * A part of the API, offered at the MCP endpoint to API keys. It needs no entitlement and passes no gate of its
 * own: it is a shell over a function that checks the caller, as a router's procedure is.
 */
export interface OwnTool {
  name: string;
  title: string;
  description: string;
  input: z.ZodType;
  readOnly: boolean;
  /** Without it, the tool is not listed. */
  permission: Permission;
  call(caller: Caller, args: unknown, hungUp: AbortSignal): Promise<JsonObject>;
}

function ownTool<Args>(
  tool: Omit<OwnTool, 'input' | 'call'> & {
    input: z.ZodType<Args>;
    call(caller: Caller, args: Args, hungUp: AbortSignal): Promise<JsonObject>;
  },
): OwnTool {
  return { ...tool, call: (caller, args, hungUp) => tool.call(caller, parseInput(tool.input, args), hungUp) };
}

const waitSeconds = z.int().min(0).max(50).describe('How long to wait for the run to end or need a person');

async function runAfter(
  caller: Caller,
  id: string,
  seconds: number,
  hungUp: AbortSignal,
): Promise<JsonObject> {
  if (seconds === 0) return getRun(caller, id);
  // On Node 20 a time-out that only `AbortSignal.any` refers to can be collected before it fires.
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), seconds * 1000);
  return awaitRun(caller, id, AbortSignal.any([hungUp, limit.signal])).finally(() => clearTimeout(timer));
}

export const OWN_TOOLS: OwnTool[] = [
  ownTool({
    name: 'signalbox.search_agents',
    title: 'Search for agents',
    description:
      'Finds the skills of the company’s agents that fit a request, the best first. Empty when none fits.',
    input: z.object({
      query: z.string().trim().min(1).max(MAX_REQUEST_LENGTH).describe('What is wanted, in plain words'),
      limit: z.int().min(1).max(100).default(10),
    }),
    readOnly: true,
    permission: 'agents.read',
    call: async (caller, { query, limit }) => ({ items: await searchAgents(caller, { q: query, limit }) }),
  }),
  ownTool({
    name: 'signalbox.start_run',
    title: 'Start a run',
    description:
      'Has the company’s agents carry out a request in plain words, and gives the run. While its status is queued, ' +
      'planning, running or waiting_review, get it again later: do not start it again.',
    input: newRunSchema
      .pick({ request: true, input: true, useCase: true, budgetUsd: true, workflow: true, follows: true })
      .extend({
        idempotencyKey: z.string().optional().describe('The same key gives the same run'),
        waitSeconds: waitSeconds.default(30),
      }),
    readOnly: false,
    permission: 'runs.start',
    async call(caller, { idempotencyKey, waitSeconds, ...asked }, hungUp) {
      const { id } = await startRun(caller, asked, { idempotencyKey });
      return runAfter(caller, id, waitSeconds, hungUp);
    },
  }),
  ownTool({
    name: 'signalbox.get_run',
    title: 'Get a run',
    description: 'Gives the status, steps and answer of a run, such as one that a pending tool call names.',
    input: z.object({ id: z.uuid(), waitSeconds: waitSeconds.default(0) }),
    readOnly: true,
    permission: 'runs.read',
    call: (caller, { id, waitSeconds }, hungUp) => runAfter(caller, id, waitSeconds, hungUp),
  }),
  ownTool({
    name: 'signalbox.reply_to_run',
    title: 'Reply to a run',
    description: 'Answers the question of a run whose status is waiting_input. Ask the user; do not guess.',
    input: replySchema,
    readOnly: false,
    permission: 'runs.start',
    call: (caller, reply) => replyToRun(caller, reply),
  }),
];

export const ownToolsFor = ({ principal }: Caller): OwnTool[] =>
  OWN_TOOLS.filter(({ permission }) => can(principal, permission));
