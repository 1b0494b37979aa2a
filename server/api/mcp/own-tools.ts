import { z } from 'zod';
import type { Caller } from '../../access/caller';
import type { JsonObject } from '../../domain/json';
import { can, type Permission } from '../../domain/roles';
import { getRun } from '../../runs/get';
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

const OWN_TOOLS: OwnTool[] = [
  ownTool({
    name: 'signalbox.get_run',
    title: 'Get a run',
    description: 'Gives the status, steps and answer of a run, such as one that a pending tool call names.',
    input: z.object({ id: z.uuid() }),
    readOnly: true,
    permission: 'runs.read',
    call: (caller, { id }) => getRun(caller, id),
  }),
];

export const ownToolsFor = ({ principal }: Caller): OwnTool[] =>
  OWN_TOOLS.filter(({ permission }) => can(principal, permission));
