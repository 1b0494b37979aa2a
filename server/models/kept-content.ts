import { sealPayload } from '../evidence/payloads';
import type { Platform } from '../platform/platform';
import type { Payer } from './payer';

/** Content from outside a run has no run to expire with, so it names its use case and team among its subjects. */
export const tagOfUseCase = (useCaseKey: string): string => `use_case:${useCaseKey}`;

export function sealContent(
  { keys }: Platform,
  { run, actor, useCaseKey, teamId }: Payer,
  content: object,
): ({ name: string } & ReturnType<typeof sealPayload>)[] {
  const scope = run
    ? { caseId: run.caseId, runId: run.runId, subjects: [run.principalId] }
    : { caseId: null, runId: null, subjects: [actor.id, tagOfUseCase(useCaseKey), `team:${teamId}`] };
  return Object.entries(content).map(([name, value]) => ({
    name,
    ...sealPayload(keys, value, { ...scope, retention: 'content' }, new Date()),
  }));
}
