import { Refusal } from '../domain/errors';
import type { JsonObject } from '../domain/json';
import { auditScopeSchema } from '../domain/principal';
import type { Principal as PrincipalRow } from '../platform/generated/client';
import type { CommandTx, Recorded } from './command';
import { principalStream } from './principals';

/** Puts a person's whole standing on record, since the report of who held which role is read from events alone. */
export function recordStanding(
  tx: CommandTx,
  type: 'person.created' | 'person.changed',
  row: PrincipalRow,
  more: JsonObject = {},
): Promise<Recorded> {
  const { roles, grants, teamId, otherTeamIds, useCaseKeys, followsGroups } = row;
  const auditScope = auditScopeSchema.nullable().parse(row.auditScope);
  // Only an auditor's account can have limits, so that no admin is locked out by one.
  if ((auditScope || row.expiresAt) && (followsGroups || roles.some((role) => role !== 'auditor'))) {
    throw new Refusal(
      'invalid',
      'Only an account whose one role is auditor, set by hand, can expire or be limited.',
    );
  }
  const limits = {
    expiresAt: row.expiresAt?.toISOString() ?? null,
    auditScope,
    disabled: row.disabledAt !== null,
  };
  const data = { roles, grants, teamId, otherTeamIds, useCaseKeys, followsGroups, ...limits, ...more };
  return tx.record(principalStream(row.id), { type, data });
}
