import { z } from 'zod';

/** Millionths of a US dollar. Money is held in integers everywhere; dollars appear only at the edges. */
export type Micros = number;

export const usdSchema = z.number().min(0).max(1_000_000);

export function toMicros(usd: number): Micros {
  return Math.round(usd * 1e6);
}

export function toUsd(micros: Micros | bigint): number {
  return Number(micros) / 1e6;
}

// Made once: a formatter is slow to make, and holds native memory that the collector does not see.
const dollars = (maximumFractionDigits: number): Intl.NumberFormat =>
  new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits });
const [FINE, CENTS] = [dollars(6), dollars(2)];

export function formatUsd(usd: number): string {
  return (usd < 1 ? FINE : CENTS).format(usd);
}

/** What a call reserves, and is charged unless it reports a cost, when its skill has no price. */
export const UNPRICED_ESTIMATE: Micros = 10_000;

export function quoteOf(priceMicros: Micros | null): Micros {
  return priceMicros ?? UNPRICED_ESTIMATE;
}
