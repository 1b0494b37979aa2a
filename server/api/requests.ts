import type { IncomingMessage, RequestListener } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { claimedTrace } from '../calls/step-token';
import { perPlatform, type Platform } from '../platform/platform';
import { counter, histogram } from '../platform/telemetry/metrics';
import { inSpan, markFailed, parseTraceparent, type Parent } from '../platform/telemetry/trace';
import { routeOf } from './route-name';

/** These last as long as someone watches, so nothing waits for them to end. Their clients connect again. */
const WATCHERS = ['/api/live', '/api/v1/runs/{id}/events'];
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];
const DRAIN_POLL_MS = 20;

const trafficOf = perPlatform((platform) => ({
  open: 0,
  /** Set at shutdown. */
  drainUntil: 0,
  answered: counter(platform, 'http_requests_total', 'Requests that have ended.', [
    'route',
    'method',
    'status',
  ]),
  seconds: histogram(platform, 'http_request_duration_seconds', 'Until the end of the reply.', ['route']),
}));

/** A step token knows its call's span, so an agent that passes on no header, or another trace's, stays in the run's. */
function parentOf({ headers }: IncomingMessage): Parent | null {
  const given = parseTraceparent(headers.traceparent);
  const step = parseTraceparent(claimedTrace(headers.authorization));
  return step && step.traceId !== given?.traceId ? step : given;
}

/** Counts, times and traces every request. */
export function watchRequests(platform: Platform, handle: RequestListener): RequestListener {
  const traffic = trafficOf(platform);
  const { log, startSpan } = platform;
  return (request, response) => {
    const route = routeOf(request.url ?? '');
    const method = METHODS.find((name) => name === request.method) ?? 'other';
    const weight = WATCHERS.includes(route) ? 0 : 1;
    const started = performance.now();
    // 499 is the custom for a caller who left before any answer.
    const statusOf = (): number => (response.headersSent ? response.statusCode : 499);
    traffic.open += weight;
    response.on('close', () => {
      const [ms, status] = [performance.now() - started, statusOf()];
      traffic.open -= weight;
      traffic.answered.inc({ route, method, status });
      if (weight) traffic.seconds.observe({ route }, ms / 1000);
      log.debug({ route, method, status, ms: Math.round(ms) }, 'A request ended');
    });

    if (traffic.drainUntil) {
      response.setHeader('connection', 'close');
      if (request.url === '/api/health') {
        response.writeHead(503, { 'content-type': 'application/json' });
        return response.end(
          JSON.stringify({ code: 'SERVICE_UNAVAILABLE', message: 'Signalbox is stopping.' }),
        );
      }
    }
    const parent = startSpan && parentOf(request);
    // Probes, scrapes and the console's reading would otherwise be most of all traces.
    if (!startSpan || (!parent && method !== 'POST')) return handle(request, response);
    const attributes = { 'http.request.method': method, 'http.route': route };
    inSpan(startSpan, { name: `${method} ${route}`, kind: 'server', parent, attributes }, (span) => {
      response.on('close', () => {
        const status = statusOf();
        if (status >= 500) markFailed(span, String(status));
        span.setAttribute('http.response.status_code', status).end();
      });
      handle(request, response);
    });
  };
}

/** From now on the process says that it is not ready, and asks each caller to connect afresh. */
export function beginDrain(platform: Platform): void {
  trafficOf(platform).drainUntil = Date.now() + platform.config.drainMs;
}

/** Waits for the requests under way, such as a model's stream, until the time for draining is up. */
export async function finishRequests(platform: Platform): Promise<void> {
  const traffic = trafficOf(platform);
  while (traffic.open > 0 && Date.now() < traffic.drainUntil) await sleep(DRAIN_POLL_MS);
}
