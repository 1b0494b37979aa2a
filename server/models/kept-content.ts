import { sealPayload, type PayloadScope } from '../evidence/payloads';
import type { Platform } from '../platform/platform';
import type { Payer } from './payer';

/** Content from outside a run has no run to expire with, so it names its use case and team among its subjects. */
export const tagOfUseCase = (useCaseKey: string): string => `use_case:${useCaseKey}`;

/** Whose a gateway call's content is: its run's, or else its caller's. */
export function scopeOf({ run, actor, useCaseKey, teamId }: Payer): Omit<PayloadScope, 'retention'> {
  return run
    ? { caseId: run.caseId, runId: run.runId, subjects: [run.principalId] }
    : { caseId: null, runId: null, subjects: [actor.id, tagOfUseCase(useCaseKey), `team:${teamId}`] };
}

export function sealContent(
  { keys }: Platform,
  payer: Payer,
  content: object,
): ({ name: string } & ReturnType<typeof sealPayload>)[] {
  const scope = scopeOf(payer);
  return Object.entries(content).map(([name, value]) => ({
    name,
    ...sealPayload(keys, value, { ...scope, retention: 'content' }, new Date()),
  }));
}
