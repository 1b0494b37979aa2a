import { randomBytes } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { budgetsView, windowOf } from '../../budget/in-force';
import { decrypt, encrypt } from '../../platform/crypto/cipher';
import type { Platform } from '../../platform/platform';
import { outsideOf } from '../integrity/outside';

// What a budget has spent in a period only grows. So the last totals are all that a restore needs, and whoever
// writes them, even from a database that has gone back in time, keeps the larger of two figures.

const CONTEXT = 'spend 1';

const totalsSchema = z.array(
  z.object({ id: z.string(), micros: z.number(), tokens: z.number(), calls: z.int(), keepUntil: z.string() }),
);
type Totals = z.infer<typeof totalsSchema>;

const pathOf = (platform: Platform): string => join(outsideOf(platform).folder, 'journal', 'spend');

async function readTotals(platform: Platform): Promise<Totals> {
  try {
    return totalsSchema.parse(JSON.parse(decrypt(platform.keys, await readFile(pathOf(platform)), CONTEXT)));
  } catch {
    return [];
  }
}

/** Keeps each daily and monthly budget's totals beside the journal. With no such budget it does nothing. */
export async function keepSpend(platform: Platform): Promise<void> {
  const limits = [...(await budgetsView(platform)).values()]
    .flat()
    .filter(({ budget }) => budget.period !== 'minute')
    .map(({ budget }) => windowOf(budget, Date.now()).limit);
  if (limits.length === 0) return;
  const rows = await platform.db.account.findMany({ where: { id: { in: limits.map(({ id }) => id) } } });
  const accounts = new Map(rows.map((row) => [row.id, row]));
  const before = await readTotals(platform);
  const kept = new Map(
    before.filter(({ keepUntil }) => Date.parse(keepUntil) > Date.now()).map((one) => [one.id, one]),
  );
  for (const { id, keepUntil } of limits) {
    const most = (unit: 'micros' | 'tokens' | 'calls'): number =>
      Math.max(Number(accounts.get(id)?.[unit] ?? 0), kept.get(id)?.[unit] ?? 0);
    kept.set(id, { id, micros: most('micros'), tokens: most('tokens'), calls: most('calls'), keepUntil });
  }
  const text = JSON.stringify([...kept.values()]);
  if (text === JSON.stringify(before)) return;
  const path = pathOf(platform);
  const draft = `${path}.${randomBytes(4).toString('hex')}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, encrypt(platform.keys, text, CONTEXT), { flush: true });
  await rename(draft, path);
}

/** Raises the budgets that are behind those totals. Resolves to the ids of their accounts. */
export async function chargeLostSpend(platform: Platform): Promise<string[]> {
  const totals = JSON.stringify(await readTotals(platform));
  const raised = await platform.db.$queryRaw<{ id: string }[]>`
    INSERT INTO "Account" AS a (id, micros, tokens, calls, "keepUntil")
    SELECT id, micros, tokens, calls, "keepUntil"
    FROM json_populate_recordset(null::"Account", ${totals}::text::json)
    WHERE "keepUntil" > now() AND micros + tokens + calls > 0
      AND split_part(id, ':', 2) IN (SELECT id::text FROM "Budget")
    ON CONFLICT (id) DO UPDATE SET micros = greatest(a.micros, excluded.micros),
      tokens = greatest(a.tokens, excluded.tokens), calls = greatest(a.calls, excluded.calls)
    WHERE excluded.micros > a.micros OR excluded.tokens > a.tokens OR excluded.calls > a.calls
    RETURNING id`;
  return raised.map(({ id }) => id);
}
