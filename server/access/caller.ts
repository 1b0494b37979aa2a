import { Refusal } from '../domain/errors';
import { SYSTEM, type Principal } from '../domain/principal';
import { KEY_SCOPES, can, type Permission } from '../domain/roles';
import type { Platform } from '../platform/platform';
import type { CommandTx } from './command';

/** Who is asking. Every function that serves a caller takes this first. */
export interface Caller {
  platform: Platform;
  principal: Principal;
  /** Set when an agent acts for the principal inside a step. Only that run's children exist for it. */
  parentRunId?: string;
  /** Records this caller's commands as that long ago. No request can set it; it generates history. */
  clockOffsetMs?: number;
  /** Makes the caller's commands part of an open one, so that all commit or none does. */
  within?: CommandTx;
}

export function systemCaller(platform: Platform): Caller {
  return { platform, principal: SYSTEM };
}

export function demand({ principal }: Caller, permission: Permission): void {
  if (can(principal, permission)) return;
  if (!can({ ...principal, scopes: [] }, permission))
    throw new Refusal('forbidden', 'Your role does not allow this.');
  const needed = KEY_SCOPES.filter((scope) => can({ ...principal, scopes: [scope] }, permission));
  throw new Refusal('forbidden', `This key’s scopes do not allow this. It needs ${needed.join(' or ')}.`);
}
