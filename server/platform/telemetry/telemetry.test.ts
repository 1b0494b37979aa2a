import { expect, test } from 'vitest';
import { routeOf } from '../../api/route-name';
import { createLog } from './log';
import { firstSubjects } from './metrics';
import { inSpan, parseTraceparent } from './trace';
import { traceEndpoint } from './trace-settings';

const [TRACE, SPAN] = ['a'.repeat(32), 'b'.repeat(16)];

function logged(write, environment = {}) {
  const lines = [];
  write(createLog({ logLevel: 'info', environment }, { write: (line) => lines.push(line) }));
  return lines.map((line) => JSON.parse(line));
}

test('a log line is JSON with its level and time, and within a span has the run and the trace', () => {
  const span = { setAttribute() {}, spanContext: () => ({ traceId: TRACE, spanId: SPAN }) };
  const lines = logged((log) => {
    log.debug('Too low');
    inSpan(
      () => span,
      { runId: 'r1' },
      () => log.warn('Within'),
    );
    log.info('Outside');
  });
  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(lines).toEqual([
    { level: 40, severity: 'warn', time, runId: 'r1', traceId: TRACE, spanId: SPAN, msg: 'Within' },
    { level: 30, severity: 'info', time, msg: 'Outside' },
  ]);
});

test('secrets, row values and query arguments stay out of the log', () => {
  const cause = new Error('Invalid call:\n{ text: "hush-argument" }\n\nArgument `id` is missing.');
  cause.name = 'PrismaClientValidationError';
  const message =
    'postgres://me:hush-password@db/x sbx_hush0123456789abcdef Bearer hush0123456789abcdef hush"setting';
  const err = Object.assign(new Error(message, { cause }), { code: '23505', detail: 'Key (email)=(hush)' });
  const [line] = logged((log) => log.error({ err }, 'Failed'), {
    SIGNALBOX_OIDC_CLIENT_SECRET: 'hush"setting',
  });
  expect(JSON.stringify(line)).not.toContain('hush');
  expect(line.err).toMatchObject({
    code: '23505',
    message: 'postgres://[hidden]@db/x [hidden] [hidden] [hidden]',
    stack: expect.stringContaining('telemetry.test.ts'),
    cause: { message: 'Argument `id` is missing.' },
  });
});

test.each([
  [`00-${TRACE}-${SPAN}-01`, 1],
  [`00-${TRACE}-${SPAN}-02`, 0],
  [`01-${TRACE}-${SPAN}-03-later`, 1],
  [`ff-${TRACE}-${SPAN}-01`, undefined],
  [`00-${'0'.repeat(32)}-${SPAN}-01`, undefined],
  [`00-${TRACE}-${'0'.repeat(16)}-01`, undefined],
  [`00-${TRACE.toUpperCase()}-${SPAN}-01`, undefined],
  [7, undefined],
])('the traceparent %s has flags %s', (text, flags) => {
  expect(parseTraceparent(text)?.traceFlags).toBe(flags);
});

test('traces go where the standard variables say, and by default nowhere', () => {
  const base = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318/' };
  const grpc = { ...base, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' };
  expect(traceEndpoint({})).toBeNull();
  expect(traceEndpoint(base)).toBe('http://collector:4318/v1/traces');
  expect(traceEndpoint({ ...base, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'https://c/t' })).toBe('https://c/t');
  expect(traceEndpoint({ ...grpc, OTEL_SDK_DISABLED: 'TRUE' })).toBeNull();
  expect(traceEndpoint({ ...grpc, OTEL_TRACES_EXPORTER: 'none' })).toBeNull();
  expect(traceEndpoint({ ...grpc, OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/json' })).not.toBeNull();
  expect(() => traceEndpoint(grpc)).toThrow(/OTEL_EXPORTER_OTLP_PROTOCOL must be/);
});

test.each([
  ['/api/v1/runs/0199/cancel?x=1', '/api/v1/runs'],
  ['/api/v1/runs/0199/events?after=1', '/api/v1/runs/{id}/events'],
  ['/api/v1/anything', '/api/v1'],
  ['/api/trpc/runs.get,runs.list', '/api/trpc'],
  ['/v1/chat/completions', '/v1/chat/completions'],
  ['/runs/0199', 'console'],
  ['*', 'console'],
])('%s counts as %s', (url, route) => expect(routeOf(url)).toBe(route));

test('only the first subjects get series of their own', () => {
  expect(['a', 'b', 'c', 'a'].map(firstSubjects(2))).toEqual([true, true, false, true]);
});
