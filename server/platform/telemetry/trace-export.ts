import { hostname } from 'node:os';
import { ROOT_CONTEXT, SpanKind, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import type { Closers } from '../closers';
import type { Environment } from '../config';
import { nodeAgentFor } from '../network/proxy-tunnel';
import { VERSION } from '../version';
import type { SpanStarter } from './trace';

const KINDS = {
  server: SpanKind.SERVER,
  client: SpanKind.CLIENT,
  producer: SpanKind.PRODUCER,
  consumer: SpanKind.CONSUMER,
};

/** The SDK drops a batch in silence. This says so, once for each outage. */
function reporting(exporter: SpanExporter, log: Logger): SpanExporter {
  let failing = false;
  return {
    shutdown: () => exporter.shutdown(),
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error && !failing) log.warn({ err: result.error }, 'Traces could not be exported');
        failing = result.error !== undefined;
        done(result);
      }),
  };
}

/** The provider is not made global: Next.js would add spans of its own, with addresses in their names. */
export function exportTraces(
  url: string,
  environment: Environment,
  log: Logger,
  closers: Closers,
): SpanStarter {
  const agent = nodeAgentFor(environment, url);
  const exporter = new OTLPTraceExporter({ url, httpAgentOptions: agent && (() => agent) });
  const own = { 'service.name': 'signalbox', 'service.version': VERSION, 'host.name': hostname() };
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes(own))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(reporting(exporter, log))],
  });
  // A last batch that fails has been reported above.
  closers.add(() => provider.shutdown().catch(() => {}));
  const tracer = provider.getTracer('signalbox', VERSION);
  return ({ name, kind, attributes }, parent) =>
    tracer.startSpan(
      name,
      { attributes, kind: KINDS[kind] },
      parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT,
    );
}
