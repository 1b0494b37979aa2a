export type ErrorCode =
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'rate_limited'
  | 'unavailable';

/** A refusal whose message is written for the caller. It knows no transport; `api/errors.ts` maps it. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Also for things that exist but that the caller may not see: the two must not be told apart. */
export function notFound(thing: string): Refusal {
  return new Refusal('not_found', `There is no such ${thing}.`);
}
