import type { Micros } from '../../domain/money';

/** Up to this share of an allowance, a price leaves room for a retry. */
const COMFORTABLE = 0.5;

/** 1 while a price sits comfortably in the allowance, then falling steeply. */
export function affordability(price: Micros, allowance: Micros): number {
  const comfortable = COMFORTABLE * Math.max(0, allowance);
  return price <= comfortable ? 1 : (comfortable / price) ** 4;
}
