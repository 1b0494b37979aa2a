import type { Db } from '../platform/database';
import { windowOf, type Budget, type Window } from './in-force';

export interface Burn {
  window: Window;
  used: { micros: number; tokens: number; calls: number };
  heldMicros: number;
  /** The largest share that it has used of any of its limits. */
  share: number;
  state: 'ok' | 'warning' | 'refusing';
  told: number;
}

export async function burnOf(db: Db, budgets: Budget[], now: number): Promise<Burn[]> {
  const windows = budgets.map((budget) => windowOf(budget, now));
  const rows = await db.account.findMany({ where: { id: { in: windows.map(({ limit }) => limit.id) } } });
  const accounts = new Map(rows.map((row) => [row.id, row]));
  return windows.map((window) => {
    const {
      micros = 0,
      tokens = 0,
      calls = 0,
      heldMicros = 0,
      told = 0,
      refused,
    } = accounts.get(window.limit.id) ?? {};
    const used = { micros: Number(micros), tokens: Number(tokens), calls };
    const shares = (['micros', 'tokens', 'calls'] as const).map((unit) => {
      const limit = window.limit[unit];
      return limit === null ? 0 : limit === 0 ? 1 : used[unit] / limit;
    });
    const share = Math.max(...shares);
    const near = share * 100 >= window.budget.warnPercent;
    const state = refused || share >= 1 ? 'refusing' : near ? 'warning' : 'ok';
    return { window, used, heldMicros: Number(heldMicros), share, state, told };
  });
}
