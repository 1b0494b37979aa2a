import { TRPCClientError } from '@trpc/client';
import { isJsonObject } from '@/server/domain/json';

/** The HTTP status of a failed call, when the server answered at all. */
export function statusOf(error: unknown): number | undefined {
  const data: unknown = error instanceof TRPCClientError ? error.data : undefined;
  return isJsonObject(data) && typeof data.httpStatus === 'number' ? data.httpStatus : undefined;
}

export function messageOf(error: unknown): string {
  if (error instanceof TRPCClientError && statusOf(error) === undefined) {
    return 'Signalbox could not be reached. Check the connection and try again.';
  }
  return error instanceof Error ? error.message : String(error);
}
