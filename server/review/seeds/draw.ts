export type Random = () => number;

/** One seed in five is sound, so that challenging everything does not score. */
const GOOD_SHARE = 0.2;

/** What the next item is. Each draw is independent, so that no run of items gives the next one away. */
export function drawSeed(rate: number, random: Random): 'real' | 'good' | 'faulty' {
  if (random() >= rate) return 'real';
  return random() < GOOD_SHARE ? 'good' : 'faulty';
}

export function pick<T>(items: readonly [T, ...T[]], random: Random): T {
  return items[Math.floor(random() * items.length)] ?? items[0];
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
