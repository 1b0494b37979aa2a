import { z } from 'zod';

const Z_95 = 1.959964;

/** `count` of `total`, with a 95% interval. The rate and its bounds are null when the total is 0. */
export const proportionSchema = z.object({
  count: z.int(),
  total: z.int(),
  rate: z.number().nullable(),
  low: z.number().nullable(),
  high: z.number().nullable(),
});
export type Proportion = z.infer<typeof proportionSchema>;

/** Wilson's score interval, which stays honest with the handful of seeds that one reviewer meets. */
export function proportion(count: number, total: number): Proportion {
  if (total === 0) return { count, total, rate: null, low: null, high: null };
  const rate = count / total;
  const weight = Z_95 ** 2 / total;
  const centre = (rate + weight / 2) / (1 + weight);
  const margin = Math.sqrt(weight * rate * (1 - rate) + weight ** 2 / 4) / (1 + weight);
  return { count, total, rate, low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}
