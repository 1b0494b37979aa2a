import { budgetName } from '../domain/budget';
import { notify } from '../notices/notify';
import type { Db } from '../platform/database';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { transaction } from '../platform/transaction';
import { burnOf } from './burn';
import { budgetsView, describeReset, type Budget } from './in-force';

const CHECK_MS = 5000;
/** Bits of `Account.told`. Either can come first: one large call can be refused while most of a budget is left. */
const [WARNED, REFUSING] = [1, 2];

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
    const { budget, limit } = window;
    const used = `The ${budgetName(budget)} is ${Math.floor(share * 100)}% used`;
    const news = [
      {
        bit: WARNED,
        due: share * 100 >= budget.warnPercent,
        text: `${used}, and warns at ${budget.warnPercent}%.`,
      },
      { bit: REFUSING, due: state === 'refusing', text: `${used} and is turning calls away.` },
    ].filter(({ bit, due }) => due && !(told & bit));
    for (const { bit, text } of news) {
      const recipients = await recipientsOf(platform.db, budget);
      await transaction(platform, async (tx) => {
        const first = await tx.db.$executeRaw`
          UPDATE "Account" SET told = told | ${bit}::int WHERE id = ${limit.id} AND told & ${bit}::int = 0`;
        if (first > 0)
          await notify(tx, recipients, {
            kind: 'budget',
            text: `${text} ${describeReset(window)}`,
            path: '/costs',
          });
      });
    }
  }
}

export function startBudgetWarnings(platform: Platform): void {
  repeat(platform, 'budget warnings', CHECK_MS, () => warnOfBudgets(platform));
}
