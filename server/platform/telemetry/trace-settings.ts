import { z } from 'zod';
import { parseSettings, type Environment } from '../config';

const endpoint = z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).optional();
const protocol = z
  .enum(['http/json', 'http/protobuf'], 'must be http/json: traces go to an OTLP/HTTP port, usually 4318')
  .optional();

const settingsSchema = z.object({
  OTEL_TRACES_EXPORTER: z.literal('otlp', 'must be otlp or none').optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint,
  OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: protocol,
});

/** Where spans are sent, or null when they are not. The SDK reads its other variables itself. */
export function traceEndpoint(environment: Environment): string | null {
  const { OTEL_SDK_DISABLED: disabled, OTEL_TRACES_EXPORTER: exporter } = environment;
  const { OTEL_EXPORTER_OTLP_ENDPOINT: base, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: own } = environment;
  if (disabled?.toLowerCase() === 'true' || exporter === 'none' || !(exporter || base || own)) return null;
  // What is set for traces overrides what is set for every signal.
  const { OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: ownProtocol } = environment;
  parseSettings(
    settingsSchema,
    ownProtocol ? { ...environment, OTEL_EXPORTER_OTLP_PROTOCOL: '' } : environment,
  );
  return own || `${(base || 'http://localhost:4318').replace(/\/+$/, '')}/v1/traces`;
}
