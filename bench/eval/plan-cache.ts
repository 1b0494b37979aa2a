import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Point } from '../../server/planning/cache/rule/likeness';
import { pointOf, unrelatedIn } from '../../server/planning/cache/rule/point';
import { createRule } from '../../server/planning/cache/rule/rule';
import { hashOf } from '../../server/planning/cache/rule/wording';
import { currentSpace } from '../../server/search/embedder';
import type { Space } from '../../server/search/space';
import type { Vector } from '../../server/search/vector';
import { rounded } from '../support/load';
import { installForSearch } from '../support/search';

const PLAIN_BOUND = 0.01;

const rowSchema = z.object({ text: z.string(), intent: z.union([z.string(), z.number()]).nullish() });

interface Row {
  text: string;
  intent: string | null;
  point: Point;
  vector: Vector | undefined;
}

interface Rates {
  hitRate: number;
  wrongHitRate: number;
}

const textOf = (path: string): string => new TextDecoder().decode(readFileSync(path));

async function readRows(path: string, space: Space | null): Promise<Row[]> {
  const rows: Row[] = [];
  for (const line of textOf(path).split('\n')) {
    if (!line.trim()) continue;
    const { text, intent } = rowSchema.parse(JSON.parse(line));
    const point = await pointOf(space, text);
    rows.push({ text, point, intent: intent?.toString() ?? null, vector: (await space?.embed([text]))?.[0] });
  }
  return rows;
}

const ratesOf = (served: number, wrong: number, probes: number): Rates => ({
  hitRate: rounded(served / (probes || 1), 4),
  wrongHitRate: rounded(wrong / (served || 1), 4),
});

/** Each intent is a template. Probes arrive one by one, are never cached, and their labels only score. */
async function byRule(warm: Row[], probes: Row[], unrelated: number): Promise<Rates> {
  const rule = createRule(unrelated);
  for (const key of new Set(warm.flatMap(({ intent }) => intent ?? []))) {
    const own = warm.filter(({ intent }) => intent === key);
    rule.set(
      key,
      own.map(({ point }) => ({ key, label: key, ...point })),
    );
  }
  await rule.calibrate();
  let [served, wrong] = [0, 0];
  for (const { point, intent } of probes) {
    const { label, score, sure } = rule.judge(point);
    rule.observe(score);
    served += Number(sure);
    wrong += Number(sure && label !== intent);
  }
  return ratesOf(served, wrong, probes.length);
}

function nearestOf(probe: Vector, warm: Row[]): { cosine: number; intent: string | null } {
  let nearest = { cosine: -1, intent: null as string | null };
  for (const { vector = probe, intent } of warm) {
    let cosine = 0;
    // Written out, since this runs ten million times.
    for (let at = 0; at < probe.length; at += 1) cosine += (probe[at] as number) * (vector[at] as number);
    if (cosine > nearest.cosine) nearest = { cosine, intent };
  }
  return nearest;
}

/** The nearest request's plan above one cosine, with that cosine chosen after seeing the answers. */
function byThreshold(warm: Row[], probes: Row[]): Rates {
  const ranked = probes
    .flatMap(({ vector, intent }) => (vector ? { wanted: intent, ...nearestOf(vector, warm) } : []))
    .sort((a, b) => b.cosine - a.cosine);
  let [best, wrong] = [ratesOf(0, 0, 0), 0];
  for (const [at, { wanted, intent }] of ranked.entries()) {
    wrong += Number(wanted === null || wanted !== intent);
    if (wrong <= PLAIN_BOUND * (at + 1)) best = ratesOf(at + 1, wrong, probes.length);
  }
  return best;
}

export default async function planCache([folder]: string[]): Promise<void> {
  if (!folder || !['warm.jsonl', 'probe.jsonl'].every((name) => existsSync(join(folder, name)))) {
    console.error('Usage: npm run eval -- plan-cache DIR, where DIR holds warm.jsonl and probe.jsonl');
    process.exitCode = 2;
    return;
  }
  const absentFile = join(folder, 'absent.json');
  const absent = z
    .array(z.coerce.string())
    .parse(existsSync(absentFile) ? JSON.parse(textOf(absentFile)) : []);
  const { platform, model, remove } = await installForSearch();
  try {
    const space = currentSpace(platform);
    const warm = await readRows(join(folder, 'warm.jsonl'), space);
    const probes = await readRows(join(folder, 'probe.jsonl'), space);
    // The bar follows traffic, so the result must not depend on how the file happens to be sorted.
    probes.sort((a, b) => hashOf(a.text) - hashOf(b.text));
    console.log(`${warm.length} cached requests, ${probes.length} probes. Embedding model: ${model}`);

    const unrelated = await unrelatedIn(space);
    const fewer = warm.filter(({ intent }) => !absent.includes(intent ?? ''));
    const [all, unseen] = [await byRule(warm, probes, unrelated), await byRule(fewer, probes, unrelated)];
    const [plain, plainUnseen] = [warm, fewer].map((rows) =>
      space ? byThreshold(rows, probes).hitRate : null,
    );
    const beside = 'best plain threshold at 1% wrong';
    console.table({
      'All intents cached': { ...all, [beside]: plain },
      [`${absent.length} intents never cached`]: { ...unseen, [beside]: plainUnseen },
    });
    console.log(
      JSON.stringify({
        ...all,
        hitRateUnseen: unseen.hitRate,
        wrongHitRateUnseen: unseen.wrongHitRate,
        plainHitRate: plain,
        plainHitRateUnseen: plainUnseen,
        model,
      }),
    );
  } finally {
    await remove();
  }
}
