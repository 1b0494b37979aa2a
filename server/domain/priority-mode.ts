import { z } from 'zod';
import { timeSchema, zoneSchema } from './time-of-day';

export const priorityModeSchema = z.enum(['smart_fast', 'smart_cheap', 'fast_cheap']);
export type PriorityMode = z.infer<typeof priorityModeSchema>;

const windowSchema = z
  .object({
    mode: priorityModeSchema,
    from: timeSchema,
    /** A time before `from` is on the next day. */
    to: timeSchema,
    /** The days on which it begins, from 1 for Monday to 7 for Sunday. */
    days: z.array(z.int().min(1).max(7)).min(1).max(7).default([1, 2, 3, 4, 5, 6, 7]),
  })
  .refine(({ from, to }) => from !== to, 'must not end when it begins. A whole day is 00:00 to 24:00');

/** Where windows overlap, the first counts. */
export const scheduleSchema = z.object({ zone: zoneSchema, windows: z.array(windowSchema).min(1).max(20) });
export type Schedule = z.infer<typeof scheduleSchema>;

export interface ModeSettings {
  label: string;
  /** The model routes for Signalbox's own calls, such as planning. The first that is configured is used. */
  routes: readonly string[];
  /** For a step that names no number of its own. */
  maxAttempts: number;
  /** How far price and latency move an agent's score. */
  weights: { thrift: number; speed: number };
  /** Whether a run may wait for its use case's next batch, and behind other work. */
  deferrable: boolean;
}

/** All that a priority mode sets. Each gives up one of quality, speed and thrift for the other two. */
export const MODES: Record<PriorityMode, ModeSettings> = {
  smart_fast: {
    label: 'Smart and fast',
    routes: ['reasoning', 'fast-classification'],
    maxAttempts: 3,
    // Money is not the concern here, and an owner's higher price is the only sign of a better tier.
    weights: { thrift: -0.25, speed: 0.03 },
    deferrable: false,
  },
  smart_cheap: {
    label: 'Smart and cheap',
    routes: ['reasoning', 'fast-classification'],
    maxAttempts: 4,
    weights: { thrift: 0.4, speed: 0 },
    deferrable: true,
  },
  fast_cheap: {
    label: 'Fast and cheap',
    routes: ['fast-classification', 'reasoning'],
    maxAttempts: 2,
    weights: { thrift: 0.7, speed: 0.3 },
    deferrable: false,
  },
};

/** The route that a mode takes among those that are configured, if it has one. */
export function routeFor(mode: PriorityMode, configured: readonly string[]): string | undefined {
  return MODES[mode].routes.find((route) => configured.includes(route));
}
