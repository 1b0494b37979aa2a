import type { Caller } from '../../server/access/caller';
import { Refusal } from '../../server/domain/errors';
import type { UseCase } from '../../server/domain/use-case';
import { openCandidate } from '../../server/operations/releases/candidate';
import { saveProcedure } from '../../server/operations/releases/effects/procedure';
import { readProcedures } from '../../server/policy/procedures';
import { configurationAt, currentRelease } from '../../server/policy/configuration';
import { USE_CASES, saveUseCase } from '../../server/policy/use-cases';
import { registryView } from '../../server/registry/view';
import { saveRules } from '../../server/review/rules/manage';
import { readRules } from '../../server/review/rules/configuration';
import { USE_CASE } from './history/cast';

interface Example {
  name: string;
  lesson: string;
  save(admin: Caller, useCase: UseCase, release: number): Promise<unknown>;
}

/** Two changes that look sensible and are not. Both touch generated traffic only. */
export const CANDIDATES = {
  'no-review': {
    name: 'Refunds under $100 skip review',
    lesson: 'Evaluate it. The gate fails it on the refunds that reviewers edited or rejected.',
    async save(admin, _useCase, release) {
      const eligibility = [{ name: 'Small refunds', when: 'has(args.amountUsd) && args.amountUsd < 100.0' }];
      const rules = await readRules(admin.platform.db, USE_CASE, release);
      return saveRules(admin, { useCaseKey: USE_CASE, rules: { ...rules, eligibility } });
    },
  },
  'short-plans': {
    name: 'Plans of two steps at most',
    lesson: 'It passes the gate. Give its canary 50%, and it rolls back by itself within a few minutes.',
    save: (admin, useCase) =>
      saveUseCase(admin, { key: USE_CASE, ...useCase, limits: { ...useCase.limits, stepLimit: 2 } }),
  },
} satisfies Record<string, Example>;
export type CandidateKey = keyof typeof CANDIDATES;

/** So that the rollback's list of refunds says what to do about them. */
async function writeProcedure(admin: Caller): Promise<void> {
  const refund = [...(await registryView(admin.platform)).listed.values()].find(
    ({ key }) => key === 'order.refund',
  );
  if (!refund || (await readProcedures(admin.platform.db))(refund)) return;
  const text =
    'Open the run, and compare the amount with what its reviewer approved. If it was wrong, ask Finance to correct it.';
  await saveProcedure(admin, { capabilityId: refund.id, text });
}

/** None is open at first, because an open candidate would hold back whatever a visitor saves. */
export async function openExample(admin: Caller, key: CandidateKey): Promise<{ id: string }> {
  const { name, save }: Example = CANDIDATES[key];
  const release = await currentRelease(admin.platform);
  const useCase = (await configurationAt(admin.platform, USE_CASES, release)).get(USE_CASE);
  if (!useCase)
    throw new Refusal(
      'conflict',
      'This needs generated traffic, which SIGNALBOX_DEMO_HISTORY has turned off.',
    );
  await writeProcedure(admin);
  const candidate = await openCandidate(admin, { name, pinAgents: false });
  await save(admin, useCase.body, release);
  return candidate;
}
