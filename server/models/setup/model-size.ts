const PARAMETERS = /(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z\d])/i;
const WORDS: [words: string[], size: number][] = [
  [['nano', 'tiny', 'lite'], 2],
  [['mini', 'small', 'haiku', 'flash'], 8],
  [['large', 'pro', 'opus'], 200],
];
const UNTOLD = 30;

/** Billions of parameters, as far as a model's name tells. Good only for ordering models. */
export function sizeOf(model: string): number {
  const [, experts = 1, count, unit] = PARAMETERS.exec(model) ?? [];
  if (count) return (Number(experts) * Number(count)) / (unit?.toLowerCase() === 'm' ? 1000 : 1);
  const parts = model.toLowerCase().split(/[^a-z]+/);
  return WORDS.find(([words]) => words.some((word) => parts.includes(word)))?.[1] ?? UNTOLD;
}
