import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { Refusal } from '../../domain/errors';
import { planSchema, type Plan, type RunRequest } from '../../domain/plan';
import { canonicalJson, sha256 } from '../../evidence/digest';
import { decrypt, encrypt } from '../../platform/crypto/cipher';

const LIFE_MS = 15 * 60_000;

const heldSchema = z.object({ plan: planSchema, until: z.number() });

/** It holds for one requester, one use case and one request. */
function scopeOf({ principal }: Caller, useCaseKey: string, request: RunRequest): string {
  return `preview ${principal.id} ${useCaseKey} ${sha256(canonicalJson(request))}`;
}

/** The caller keeps a previewed plan, sealed, so that a request which is never run leaves no content here. */
export function sealPreview(caller: Caller, useCaseKey: string, request: RunRequest, plan: Plan): string {
  // Each step may repeat the request's text.
  const held = deflateRawSync(JSON.stringify({ plan, until: Date.now() + LIFE_MS })).toString('base64');
  return encrypt(caller.platform.keys, held, scopeOf(caller, useCaseKey, request)).toString('base64url');
}

export function openPreview(caller: Caller, useCaseKey: string, request: RunRequest, token: string): Plan {
  let held: string;
  try {
    held = decrypt(
      caller.platform.keys,
      Buffer.from(token, 'base64url'),
      scopeOf(caller, useCaseKey, request),
    );
  } catch {
    throw new Refusal('invalid', 'That preview is not of this request. Preview it again.');
  }
  const { plan, until } = heldSchema.parse(
    JSON.parse(inflateRawSync(Buffer.from(held, 'base64')).toString()),
  );
  if (until < Date.now())
    throw new Refusal('conflict', 'That preview is over 15 minutes old. Preview it again.');
  return plan;
}
