import { WireError, type Reply } from '../a2a/wire';
import type { ToolContext } from '../domain/builtin-tool';
import type { Capability } from '../domain/capability';
import { perPlatform, type Platform } from '../platform/platform';
import { OTHER, counter, firstSubjects, histogram } from '../platform/telemetry/metrics';
import { markFailed, traced } from '../platform/telemetry/trace';

const metricsOf = perPlatform((platform) => ({
  hasSeries: firstSubjects(),
  calls: counter(platform, 'tool_calls_total', 'Calls to tools, from steps and over MCP.', [
    'tool',
    'outcome',
  ]),
  seconds: histogram(platform, 'tool_duration_seconds', 'From sending a call to its result.', ['tool']),
}));

export async function observeTool<T extends Reply>(
  { platform, runId }: ToolContext<Platform>,
  { key }: Capability,
  send: () => Promise<T>,
): Promise<T> {
  const started = performance.now();
  let outcome = 'internal_error';
  try {
    const reply = await traced(
      platform,
      () => ({
        name: `execute_tool ${key}`,
        kind: 'client',
        runId: runId ?? undefined,
        attributes: { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': key },
      }),
      send,
      (span, { state }) => state === 'failed' && markFailed(span, 'tool_error'),
    );
    outcome = reply.state === 'failed' ? 'tool_error' : 'succeeded';
    return reply;
  } catch (error) {
    if (error instanceof WireError) outcome = error.code;
    throw error;
  } finally {
    const { hasSeries, calls, seconds } = metricsOf(platform);
    const tool = hasSeries(key) ? key : OTHER;
    calls.inc({ tool, outcome });
    seconds.observe({ tool }, (performance.now() - started) / 1000);
  }
}
