import { TRPCError, type TRPC_ERROR_CODE_KEY } from '@trpc/server';
import { ZodError, type ZodType } from 'zod';
import { Refusal, type ErrorCode } from '../domain/errors';
import { MAX_BODY_NESTING, isDeeperThan } from '../domain/json';

const TRPC_CODES: Record<ErrorCode, TRPC_ERROR_CODE_KEY> = {
  invalid: 'BAD_REQUEST',
  unauthenticated: 'UNAUTHORIZED',
  forbidden: 'FORBIDDEN',
  not_found: 'NOT_FOUND',
  conflict: 'CONFLICT',
  too_large: 'PAYLOAD_TOO_LARGE',
  rate_limited: 'TOO_MANY_REQUESTS',
  unavailable: 'SERVICE_UNAVAILABLE',
};

/** What the body parser throws. */
const BODY_ERRORS: Record<string, [TRPC_ERROR_CODE_KEY, string]> = {
  'entity.too.large': ['PAYLOAD_TOO_LARGE', 'The body is over the limit of 1 MB.'],
  'entity.parse.failed': ['BAD_REQUEST', 'The body is not valid JSON.'],
  'charset.unsupported': ['UNSUPPORTED_MEDIA_TYPE', 'The body must be UTF-8.'],
  'encoding.unsupported': ['UNSUPPORTED_MEDIA_TYPE', 'The Content-Encoding of the body is not supported.'],
  'request.aborted': ['BAD_REQUEST', 'The body ended early.'],
};

/** The one place where errors become replies. Only messages written for the caller get through. */
export function toApiError(error: unknown): TRPCError {
  const cause = error instanceof TRPCError ? error.cause : error;
  if (cause instanceof Refusal)
    return new TRPCError({ code: TRPC_CODES[cause.code], message: cause.message });
  if (error instanceof TRPCError && error.code !== 'INTERNAL_SERVER_ERROR') {
    return cause instanceof ZodError
      ? new TRPCError({ code: error.code, message: describeIssues(cause) })
      : error;
  }
  if (cause instanceof URIError)
    return new TRPCError({ code: 'BAD_REQUEST', message: 'The address is not valid.' });
  const bodyError = cause instanceof Error && 'type' in cause ? BODY_ERRORS[String(cause.type)] : undefined;
  if (bodyError) return new TRPCError({ code: bodyError[0], message: bodyError[1] });
  return new TRPCError({
    code: 'INTERNAL_SERVER_ERROR',
    message: 'Something went wrong. The server log has the cause.',
    cause,
  });
}

function describeIssues({ issues }: ZodError): string {
  return issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}

/** Parses input that does not come through a procedure, such as an id in a download's path. */
export function parseInput<T>(schema: ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new Refusal('invalid', describeIssues(parsed.error));
  return parsed.data;
}

export function demandShallow(body: unknown): void {
  if (isDeeperThan(body, MAX_BODY_NESTING))
    throw new Refusal('invalid', `The body is nested more than ${MAX_BODY_NESTING} levels deep.`);
}
