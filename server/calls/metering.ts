import { closeAllowance, type Metered } from '../budget/allowance';
import { budgetsView, refusalBy, windowsFor } from '../budget/in-force';
import { charge, reserve } from '../budget/ledger';
import type { Settlement } from '../budget/settle';
import type { GateRefusal } from '../domain/gate';
import type { Micros } from '../domain/money';
import { MCP_PATH } from '../domain/tool';
import { currentRoutes, routeNames } from '../models/routes';
import { publicUrl, type Platform } from '../platform/platform';
import type { RunContext } from './context';
import { allowanceIdOf, mintStepToken } from './step-token';

/** Covers the commit between reserving a call and sending it, and clocks that differ between processes. */
const GRACE_MS = 30_000;
const NOTHING_METERED: Metered = { meteredMicros: 0, tokens: 0, fallback: false };

interface CallId {
  key: string;
  attempt: number;
}
interface StepCall extends CallId {
  stepId: string;
  agentId: string;
  timeoutMs: number;
}

const holdIdOf = ({ key, attempt }: CallId): string => `call:${key}:${attempt}`;

/** Holds a call's price in the budgets of its team, use case and agent. It is safe to ask twice. */
export async function reserveCall(
  run: RunContext,
  call: StepCall & { reservedMicros: Micros },
): Promise<GateRefusal | null> {
  const { platform, principal, envelope, runId } = run;
  const spender = { teamId: principal.teamId, useCaseKey: envelope.useCaseKey, agentId: call.agentId };
  const windows = await windowsFor(platform, spender, run.now);
  if (windows.length === 0) return null;
  const id = holdIdOf(call);
  const answer = await reserve(platform, {
    id,
    micros: call.reservedMicros,
    tokens: 0,
    leaseMs: call.timeoutMs + GRACE_MS,
    limits: windows.map(({ limit }) => limit),
    call: { callKey: call.key, attempt: call.attempt, runId },
  });
  if (answer.is === 'left_over') {
    // It was never sent, and may have been meant for another agent at another price.
    await charge(platform, { id, micros: 0, tokens: 0 });
    return reserveCall(run, call);
  }
  const refusal = answer.is === 'short' ? refusalBy(windows, answer) : null;
  return refusal && { verdict: 'refuse', reason: refusal.reason, message: refusal.message };
}

/** Whether steps have models to spend on. */
export async function needsAllowance(platform: Platform): Promise<boolean> {
  return (await currentRoutes(platform)).size > 0 || (await routeNames(platform)).length > 0;
}

/** The token with which an agent acts within one step. A dry run gets none. */
export async function stepGrant(
  run: RunContext,
  { timeoutMs, ...call }: StepCall & { sentSeq: number; allowanceMicros: Micros; allowanceTokens: number },
): Promise<{ token: string; gatewayUrl: string; toolsUrl: string } | null> {
  if (run.dry) return null;
  const { platform, runId, release, priorityMode, envelope, principal } = run;
  const { key, attempt, stepId, agentId, sentSeq, allowanceMicros, allowanceTokens } = call;
  const token = mintStepToken(platform, {
    runId,
    stepId,
    key,
    attempt,
    agentId,
    sentSeq,
    release,
    priorityMode,
    caseId: envelope.caseId,
    useCaseKey: envelope.useCaseKey,
    principalId: principal.id,
    teamId: principal.teamId,
    allowanceMicros,
    allowanceTokens,
    expiresAt: Date.now() + timeoutMs + GRACE_MS,
  });
  return { token, gatewayUrl: `${publicUrl(platform)}/v1`, toolsUrl: publicUrl(platform) + MCP_PATH };
}

/**
 * Settles a call's shared holds, closes its token and says what was spent with it. `settlement` is what
 * the agent itself charged. Asking again changes nothing and gives the same answer.
 */
export async function closeCall(
  { platform }: RunContext,
  call: CallId & { settlement: Settlement; hadAllowance: boolean },
): Promise<Metered> {
  const [metered] = await Promise.all([
    call.hadAllowance ? closeAllowance(platform, allowanceIdOf(call)) : NOTHING_METERED,
    (await budgetsView(platform)).size > 0 &&
      charge(platform, { id: holdIdOf(call), micros: call.settlement.costMicros, tokens: 0 }),
  ]);
  return metered;
}
