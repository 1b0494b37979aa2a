import { WireError, type Reply } from '../a2a/wire';
import type { PayloadRef } from '../domain/event';
import type { Reason } from '../domain/run-status';
import { retrievedBy } from '../knowledge/sources';
import { patiently } from '../platform/patiently';
import type { CallResult, Flight, RemoteTask } from './call';
import type { RunContext } from './context';
import { askAfter, passOnCancel, sendAndWatch, type Attempt } from './exchange';
import { closeCall } from './metering';
import { countCall, traceCall } from './observe';
import { resultOfError, resultOfReply, taskOf } from './read-reply';

/** A task whose time has run out is still asked after once, for this long. */
const LAST_ASK_MS = 5000;
const MAX_NOTES = 20;
const MAX_NOTE_LENGTH = 500;
const NOTE_GAP_MS = 200;

export interface Sending {
  stepId: string;
  /** With a task, the call was sent earlier and is only asked after. */
  flight: Flight;
  /** Ends a call that was sent earlier, for this reason, without reaching the agent. */
  giveUp?: Reason;
  /** Aborting it with a reason ends the call early. */
  controller: AbortController;
  /** Awaited once the call is over, before its allowance is closed. */
  beforeClosing: () => Promise<void> | undefined;
  /** Told as soon as the agent names the task, so that it can be committed, and of its progress. */
  onNews: (news: { task?: RemoteTask; note?: PayloadRef }) => void;
}

/** Passes on what is new in the updates of a task, within bounds. */
function newsFilter(
  run: RunContext,
  { flight, onNews }: Sending,
): { task(): RemoteTask | undefined; read(reply: Reply): void } {
  let { task, notes = 0 } = flight;
  let last = { text: '', at: 0 };
  return {
    task: () => task,
    read(reply) {
      const named = task ? undefined : taskOf(reply);
      task ??= named;
      const text = reply.text.trim().slice(0, MAX_NOTE_LENGTH);
      const isNews = text && text !== last.text && notes < MAX_NOTES && Date.now() - last.at >= NOTE_GAP_MS;
      if (isNews) [last, notes] = [{ text, at: Date.now() }, notes + 1];
      if (named || isNews) onNews({ task: named, note: isNews ? run.content.put(text) : undefined });
    },
  };
}

async function outcomeOf(run: RunContext, sending: Sending): Promise<CallResult | null> {
  const { stepId, flight, controller } = sending;
  const giveUp = run.dry ? 'dry_run' : sending.giveUp;
  const { call } = flight;
  const news = newsFilter(run, sending);
  const attempt: Attempt = {
    stepId,
    flight,
    signal: controller.signal,
    onWorking: (reply) => news.read(reply),
  };
  const earlierMs = flight.task || giveUp ? Math.max(0, run.now - flight.sentAt) : 0;
  const started = performance.now();
  const elapsed = (): number => Math.round(earlierMs + performance.now() - started);
  const lateness = call.cutShort ? 'deadline' : 'agent_timeout';
  const timeUp = (): void => controller.abort(lateness);
  const timer = setTimeout(timeUp, flight.task ? LAST_ASK_MS : call.timeoutMs);
  try {
    if (giveUp) controller.abort(giveUp);
    else {
      const reply = await (flight.task ? askAfter(run, attempt, flight.task) : sendAndWatch(run, attempt));
      if (reply && run.registry.entitled.has(call.agentId) && !reply.report.sources?.length)
        reply.report.sources = await retrievedBy(run, stepId);
      if (reply) return resultOfReply(run, call, reply, elapsed());
      if (elapsed() >= call.timeoutMs) timeUp();
      if (!controller.signal.aborted) return null;
    }
    throw new WireError('agent_timeout', '', true);
  } catch (error) {
    if (!(error instanceof WireError)) throw error;
    const task = news.task();
    const abortedFor: unknown = controller.signal.reason;
    // A stopping process leaves the task to the next, and a slow answer to one question says nothing of it.
    const askTimedOut = abortedFor === lateness && elapsed() < call.timeoutMs && flight.task;
    if (task && (abortedFor === 'interrupted' || askTimedOut)) return null;
    if (task && call.idempotent && abortedFor) passOnCancel(run, call, task);
    return resultOfError(run, call, error, {
      sent: error.sent || task !== undefined,
      abortedFor,
      latencyMs: elapsed(),
    });
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The second half of the call path: send what has been recorded, validate the reply and settle. Null
 * means that the agent's task is still under way, and must be asked after later.
 */
export async function sendCall(run: RunContext, sending: Sending): Promise<CallResult | null> {
  const { call } = sending.flight;
  const result = await traceCall(run, sending, outcomeOf).finally(() => run.permits.giveBack(call.agentId));
  if (!result) return null;
  countCall(run, call, result);
  await sending.beforeClosing();
  const metered = await patiently(run.platform, () =>
    closeCall(run, { settlement: result, hadAllowance: call.allowance !== undefined, ...call }),
  );
  return call.allowance ? { ...result, metered } : result;
}
