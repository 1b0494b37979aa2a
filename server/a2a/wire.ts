import type { IncomingHttpHeaders } from 'node:http';
import type { JsonObject } from '../domain/json';
import type { FilePart, Source } from '../domain/result';
import type { Reason } from '../domain/run-status';

/** Where and how one instance of an agent is reached. */
export interface Endpoint {
  url: string;
  transport: 'JSONRPC' | 'HTTP+JSON';
  protocolVersion: '0.2' | '0.3' | '1.0';
  /** Credentials for this origin. */
  headers?: Record<string, string>;
  /** Which of the agents behind a shared 1.0 endpoint is meant. */
  tenant?: string;
  /** By skill id, the media types that name its contract. */
  mediaTypes?: Record<string, { input: string | null; output: string | null }>;
  /** What its card says that it can do. */
  streaming?: boolean;
  push?: boolean;
  observe?: Observer;
}

/**
 * Told when an exchange begins, and through the function that it returns when it ends, so that the
 * registry can steer traffic. `isSend` is false for a question about a task.
 */
export type Observer = (
  isSend: boolean,
) => (response: { status: number; headers: IncomingHttpHeaders } | null, failed: boolean) => void;

export interface Outgoing {
  /** The call's key, which is the same on every retry. */
  messageId: string;
  skillId: string;
  text: string;
  data: JsonObject | null;
  /** Set to continue a task that asked for input. */
  taskId?: string;
  contextId?: string;
  /** False asks the agent to answer with its task at once. */
  blocking: boolean;
  files?: FilePart[];
  /** What the earlier steps rested on. */
  sources?: Source[];
  /** Sent beside the skill id, in the Signalbox extension. */
  metadata?: JsonObject;
  /** Where the agent may post the task's updates. Left out when its card does not offer that. */
  push?: { url: string; token: string };
  /** Asks an agent that can stream to do so, and is given each update of a task that is under way. */
  onProgress?: (reply: Reply) => void;
}

/** A task or a bare message, in one shape for every protocol version. */
export interface Reply {
  state: 'working' | 'completed' | 'input_required' | 'auth_required' | 'failed' | 'rejected' | 'canceled';
  taskId?: string;
  contextId?: string;
  text: string;
  data: JsonObject | null;
  files: FilePart[];
  /** What the agent said through the Signalbox extension. */
  report: {
    status?: 'success' | 'partial' | 'not_found';
    confidence?: number;
    costUsd?: number;
    sources?: Source[];
    missingInputs?: string[];
  };
}

export type WireErrorCode = Extract<
  Reason,
  | 'agent_unreachable'
  | 'agent_timeout'
  | 'agent_error'
  | 'agent_throttled'
  | 'bad_reply'
  | 'auth_required'
  | 'invalid_arguments'
  | 'tool_changed'
>;

/** A call that gave no reply. Its message may quote the agent, so it counts as content. */
export class WireError extends Error {
  override readonly name = 'WireError';

  constructor(
    readonly code: WireErrorCode,
    message: string,
    /** False only for a failure before connecting: nothing else proves that the call was not sent. */
    readonly sent: boolean,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}
