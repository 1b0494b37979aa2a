import { budgetName } from '../domain/budget';
import { notify } from '../notices/notify';
import type { Db } from '../platform/database';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { transaction } from '../platform/transaction';
import { burnOf } from './burn';
import { budgetsView, describeReset, type Budget } from './in-force';

const CHECK_MS = 5000;
const LEVELS = { ok: 0, warning: 1, refusing: 2 };

/** Admins, who can raise a budget, and those who answer for what it limits. */
async function recipientsOf(db: Db, { scope, targetId }: Budget): Promise<string[]> {
  const agent = scope === 'agent' ? await db.agent.findUnique({ where: { id: targetId } }) : null;
  const teamId = scope === 'team' ? targetId : agent?.teamId;
  const inTeam = { OR: [{ teamId }, { otherTeamIds: { has: teamId } }] };
  const answerable = teamId ? [{ ...inTeam, roles: { hasSome: agent ? ['lead', 'owner'] : ['lead'] } }] : [];
  const people = await db.principal.findMany({
    where: { kind: 'person', disabledAt: null, OR: [{ roles: { has: 'admin' } }, ...answerable] },
    select: { id: true },
  });
  return people.map(({ id }) => id);
}

/** Tells people once in each period that a budget is nearly spent, and once that it has refused a call. */
export async function warnOfBudgets(platform: Platform): Promise<void> {
  const budgets = [...(await budgetsView(platform)).values()]
    .flatMap((entries) => entries.map(({ budget }) => budget))
    .filter(({ period }) => period !== 'minute');
  if (budgets.length === 0) return;
  for (const { window, share, state, told } of await burnOf(platform.db, budgets, Date.now())) {
    const level = LEVELS[state];
    if (level <= told) continue;
    const used = `is ${Math.floor(share * 100)}% used${state === 'refusing' ? ' and is turning calls away' : ''}`;
    const text = `The ${budgetName(window.budget)} ${used}. ${describeReset(window)}`;
    const recipients = await recipientsOf(platform.db, window.budget);
    await transaction(platform, async (tx) => {
      const where = { id: window.limit.id, told: { lt: level } };
      const { count } = await tx.db.account.updateMany({ where, data: { told: level } });
      if (count > 0) await notify(tx, recipients, { kind: 'budget', text, path: '/costs' });
    });
  }
}

export function startBudgetWarnings(platform: Platform): void {
  repeat(platform, 'budget warnings', CHECK_MS, () => warnOfBudgets(platform));
}
