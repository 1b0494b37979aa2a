import { pino, type DestinationStream, type Logger } from 'pino';
import type { Config, Environment } from '../config';
import { currentScope } from './trace';

const HIDDEN = '[hidden]';
const SECRET_SETTING = /^(SIGNALBOX_|OTEL_|PG)\w*(KEY|SECRET|TOKEN|HEADERS|PASSWORD)$/;
/** A shorter value would match ordinary words. */
const SHORTEST_SECRET = 8;
const SECRET_SHAPE = /\b(?:sb[xsm]_|whsec_|Bearer )[\w.+/=~-]{16,}|(?<=:\/\/)[^\s/@"\\]+(?=@)/g;
const MOST_CAUSES = 4;

function secretsIn(environment: Environment): string[] {
  return Object.entries(environment).flatMap(([name, value = '']) =>
    SECRET_SETTING.test(name) && value.length >= SHORTEST_SECRET ? JSON.stringify(value).slice(1, -1) : [],
  );
}

/** An error's other fields are left out: the database's hold the values of a row, and a client's its settings. */
function describe(error: unknown, depth = 0): unknown {
  if (!(error instanceof Error)) return { message: typeof error === 'string' ? error : 'Not an Error' };
  const { name, code, stack = '', cause } = error as NodeJS.ErrnoException;
  // Prisma prints the arguments of a query above the line that says what is wrong with them.
  const message = name.startsWith('PrismaClient') ? error.message.trim().split('\n').at(-1) : error.message;
  return {
    type: name,
    code,
    message,
    stack: stack.match(/^ {4}at .*/gm)?.join('\n'),
    cause: cause !== undefined && depth < MOST_CAUSES ? describe(cause, depth + 1) : undefined,
  };
}

/** Writes one line of JSON for each entry, by default to standard output. */
export function createLog(
  { logLevel, environment }: Pick<Config, 'logLevel' | 'environment'>,
  destination?: DestinationStream,
): Logger {
  const secrets = secretsIn(environment);
  return pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (severity, level) => ({ level, severity }) },
      serializers: { err: describe },
      mixin() {
        const scope = currentScope();
        const { traceId, spanId } = scope?.span.spanContext() ?? {};
        return { runId: scope?.runId, traceId, spanId };
      },
      hooks: {
        streamWrite: (line) =>
          secrets
            .reduce((text, secret) => text.replaceAll(secret, HIDDEN), line)
            .replace(SECRET_SHAPE, HIDDEN),
      },
    },
    destination,
  );
}
