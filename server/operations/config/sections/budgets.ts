import type { z } from 'zod';
import { readBudgets } from '../../../budget/in-force';
import { removeBudget, saveBudget, type budgetInputSchema } from '../../../budget/save-budget';
import { SCOPE_NAMES } from '../../../domain/budget';
import { toMicros, toUsd } from '../../../domain/money';
import { Misplaced, type Names } from '../names';
import type { Section } from '../section';

type Budget = z.infer<typeof budgetInputSchema>;

const FIELDS = { team: 'team', use_case: 'useCase', agent: 'agent' } as const;

const targetName = ({ scope, targetId }: Budget, names: Names): string =>
  scope === 'use_case' ? targetId : names[scope].nameOf(targetId);

const keyOf = (budget: Budget, names: Names): string =>
  `${SCOPE_NAMES[budget.scope]} ${targetName(budget, names)}, ${budget.period}`;

export const budgets: Section<'budgets', Budget> = {
  name: 'budgets',
  keyOf,
  async read(db, names) {
    const stored = (await readBudgets(db)).map(({ id, targetName, limitMicros, ...rest }): Budget => ({
      ...rest,
      limitUsd: limitMicros === null ? null : toUsd(limitMicros),
    }));
    return new Map(stored.map((budget) => [keyOf(budget, names), budget]));
  },
  toFile(budget, names) {
    const { scope, period, zone, limitUsd, limitTokens, limitCalls, warnPercent } = budget;
    const limits = Object.entries({ limitUsd, limitTokens, limitCalls }).filter(
      ([, limit]) => limit !== null,
    );
    return {
      [FIELDS[scope]]: targetName(budget, names),
      period,
      ...Object.fromEntries(limits),
      zone,
      warnPercent,
    };
  },
  fromFile({ team, useCase, agent, limitUsd, ...terms }, names) {
    const [target, ...others] = [
      team && { scope: 'team' as const, targetId: names.team.idOf(team, ['team']) },
      useCase && { scope: 'use_case' as const, targetId: useCase },
      agent && { scope: 'agent' as const, targetId: names.agent.idOf(agent, ['agent']) },
    ].filter(Boolean);
    if (!target || others.length > 0) throw new Misplaced([], 'Give one of “team”, “useCase” and “agent”.');
    // Rounded as it will be stored, or the file would differ for ever.
    return { ...target, ...terms, limitUsd: limitUsd === null ? null : toUsd(toMicros(limitUsd)) };
  },
  save: (caller, _key, budget) => saveBudget(caller, budget),
  async remove(caller, _key, { scope, targetId, period }) {
    const { id } = await caller.within.db.budget.findFirstOrThrow({ where: { scope, targetId, period } });
    return removeBudget(caller, id);
  },
};
