import { AsyncLocalStorage } from 'node:async_hooks';
import type { Attributes, Span } from '@opentelemetry/api';
import type { Platform } from '../platform';

const ERROR_STATUS = 2;
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(?:-|$)/;

export interface Parent {
  traceId: string;
  spanId: string;
  traceFlags: number;
  isRemote?: boolean;
}

/** Names and attributes hold ids, codes and figures, and never content. */
export interface SpanPlan {
  name: string;
  kind: 'server' | 'client' | 'producer' | 'consumer';
  attributes: Attributes;
  /** By default the span under way. Null begins a trace. */
  parent?: Parent | null;
  runId?: string;
}

export type SpanStarter = (plan: SpanPlan, parent: Parent | undefined) => Span;

export interface Scope {
  span: Span;
  kind: SpanPlan['kind'];
  runId: string | undefined;
}

// It slows every promise in the process from its first use, so it is used only when there is an exporter.
const scopes = new AsyncLocalStorage<Scope>();

export const currentScope = (): Scope | undefined => scopes.getStore();

export function parseTraceparent(text: unknown): Parent | null {
  const [, traceId, spanId, flags = ''] = (typeof text === 'string' && TRACEPARENT.exec(text)) || [];
  return traceId && spanId ? { traceId, spanId, traceFlags: parseInt(flags, 16) & 1, isRemote: true } : null;
}

export function traceparentOf(span: Span): string {
  const { traceId, spanId, traceFlags } = span.spanContext();
  return `00-${traceId}-${spanId}-0${traceFlags & 1}`;
}

/** What to tell the other side, within the span of a call to an agent, a tool or a model. */
export function outgoingTraceparent(): string | undefined {
  const scope = currentScope();
  return scope?.kind === 'client' ? traceparentOf(scope.span) : undefined;
}

/** Runs `work` within a new span, which `work` must end. */
export function inSpan<T>(start: SpanStarter, plan: SpanPlan, work: (span: Span) => T): T {
  const outer = plan.parent === undefined ? currentScope() : undefined;
  const span = start(plan, plan.parent ?? outer?.span.spanContext());
  const runId = plan.runId ?? outer?.runId;
  if (runId) span.setAttribute('signalbox.run.id', runId);
  return scopes.run({ span, runId, kind: plan.kind }, work, span);
}

/** Only a code is recorded, as an error's message may quote a request. */
export function markFailed(span: Span, code: string): void {
  span.setAttribute('error.type', code).setStatus({ code: ERROR_STATUS });
}

function codeOf(error: unknown): string {
  const code = error instanceof Error && 'code' in error && error.code;
  return typeof code === 'string' && /^\w{1,40}$/.test(code) ? code : 'internal_error';
}

/** Gives `work` a span if traces are exported, and otherwise only calls it. */
export function traced<T>(
  { startSpan }: Platform,
  plan: () => SpanPlan,
  work: () => Promise<T>,
  note?: (span: Span, result: T) => void,
): Promise<T> {
  if (!startSpan) return work();
  return inSpan(startSpan, plan(), async (span) => {
    try {
      const result = await work();
      note?.(span, result);
      return result;
    } catch (error) {
      markFailed(span, codeOf(error));
      throw error;
    } finally {
      span.end();
    }
  });
}
