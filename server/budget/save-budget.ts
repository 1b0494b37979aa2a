import { z } from 'zod';
import type { Caller } from '../access/caller';
import { command } from '../access/command';
import { budgetScopeSchema, budgetTermsSchema } from '../domain/budget';
import { notFound, Refusal } from '../domain/errors';
import { toMicros } from '../domain/money';
import { DEFAULT_USE_CASE } from '../domain/use-case';
import type { Db } from '../platform/database';
import { lockName, type Tx } from '../platform/transaction';
import { readBudgets, windowOf } from './in-force';

export const budgetInputSchema = z.strictObject({
  scope: budgetScopeSchema,
  targetId: z.string().regex(/^[\w-]{1,64}$/, 'must be the id of a team or agent, or the key of a use case'),
  ...budgetTermsSchema.shape,
});
type BudgetInput = z.infer<typeof budgetInputSchema>;

const budgetStream = (id: string): string => `budget:${id}`;

async function targetExists(db: Db, { scope, targetId: id }: BudgetInput): Promise<boolean> {
  if (scope === 'use_case')
    return id === DEFAULT_USE_CASE || (await db.configuration.count({ where: { kind: scope, key: id } })) > 0;
  if (!z.uuid().safeParse(id).success) return false;
  return (
    (await (scope === 'team' ? db.team.count({ where: { id } }) : db.agent.count({ where: { id } }))) > 0
  );
}

/** A budget that is set in the middle of its period starts from what has been spent in it. */
async function openAccount({ db, now }: Tx, id: string): Promise<void> {
  for (const budget of (await readBudgets(db)).filter((known) => known.id === id)) {
    const { start, limit } = windowOf(budget, now.getTime());
    const column = ({ team: 'teamId', use_case: 'useCaseKey', agent: 'agentId' } as const)[budget.scope];
    const { _sum: sum } = await db.spendRollup.aggregate({
      where: { minutes: 15, at: { gte: new Date(start) }, [column]: budget.targetId },
      _sum: { meteredMicros: true, declaredMicros: true, estimatedMicros: true, tokens: true, calls: true },
    });
    const micros = (sum.meteredMicros ?? 0n) + (sum.declaredMicros ?? 0n) + (sum.estimatedMicros ?? 0n);
    await db.account.upsert({
      where: { id: limit.id },
      create: {
        id: limit.id,
        micros,
        tokens: sum.tokens ?? 0,
        calls: sum.calls ?? 0,
        keepUntil: limit.keepUntil,
      },
      // What people were told was about the old limit.
      update: { refused: false, told: 0 },
    });
  }
}

/** Sets the budget of one target for one kind of period. */
export function saveBudget(caller: Caller, input: BudgetInput): Promise<{ id: string }> {
  const { scope, period, limitUsd, ...rest } = input;
  const targetId = input.targetId.toLowerCase();
  return command(caller, 'budgets.manage', async (tx) => {
    if (limitUsd === null && input.limitTokens === null && input.limitCalls === null)
      throw new Refusal('invalid', 'Give a limit in dollars, tokens or calls.');
    if (!(await targetExists(tx.db, input))) throw notFound(scope.replace('_', ' '));
    await lockName(tx, 'budgets');
    const data = {
      ...rest,
      scope,
      targetId,
      period,
      limitMicros: limitUsd === null ? null : toMicros(limitUsd),
    };
    const { id } = await tx.db.budget.upsert({
      where: { scope_targetId_period: { scope, targetId, period } },
      create: { ...data, createdAt: tx.now },
      update: data,
    });
    if (period !== 'minute') await openAccount(tx, id);
    tx.hint('budgets');
    return { result: { id }, event: await tx.record(budgetStream(id), { type: 'budget.saved', data }) };
  });
}

export function removeBudget(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'budgets.manage', async (tx) => {
    if ((await tx.db.budget.deleteMany({ where: { id } })).count === 0) throw notFound('budget');
    tx.hint('budgets');
    return { result: { id }, event: await tx.record(budgetStream(id), { type: 'budget.removed' }) };
  });
}
