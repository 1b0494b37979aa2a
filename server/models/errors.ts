export type GatewayCode =
  | 'invalid_request'
  | 'invalid_api_key'
  | 'forbidden'
  | 'model_not_found'
  | 'too_large'
  | 'prompt_injection'
  | 'stopped'
  | 'over_budget'
  | 'rate_limited'
  | 'upstream_error'
  | 'upstream_timeout'
  | 'bad_output'
  | 'cancelled';

/** Why a model call gave no answer, in words for its caller. */
export class GatewayError extends Error {
  override readonly name = 'GatewayError';

  constructor(
    readonly code: GatewayCode,
    message: string,
    /** When the limit that refused the call starts afresh, in milliseconds since the epoch. */
    readonly resetsAt?: number,
  ) {
    super(message);
  }
}
