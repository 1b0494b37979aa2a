import { z } from 'zod';
import { plainText } from './json';
import { timeSchema, zoneSchema } from './time-of-day';

export const DEFAULT_QUEUE = 'general';
export const MAX_SEED_RATE = 0.5;
const MAX_MINUTES = 60 * 24 * 60;

export const calendarSchema = z.object({
  zone: zoneSchema,
  /** Days run from 1 for Monday to 7 for Sunday. A shift over midnight is two entries. */
  hours: z
    .array(
      z
        .object({ days: z.array(z.int().min(1).max(7)).min(1).max(7), from: timeSchema, to: timeSchema })
        .refine(({ from, to }) => from < to, 'must end after it starts; split a shift at midnight'),
    )
    .min(1)
    .max(21),
  holidays: z.array(z.iso.date()).max(500).default([]),
});
export type Calendar = z.infer<typeof calendarSchema>;

const minutes = z.int().min(1).max(MAX_MINUTES);

export const reviewerSkillsSchema = z.array(plainText(50).toLowerCase().min(1)).max(20);

/** Every duration but `approvalValidMinutes` counts business time. */
export const queueSchema = z.object({
  name: plainText(100).min(1),
  /** Whose reviewers work it. Empty means the team of each item's requester. */
  teamIds: z.array(z.uuid()).max(200).default([]),
  targetMinutes: z
    .object({
      urgent: minutes.default(30),
      high: minutes.default(120),
      normal: minutes.default(480),
      low: minutes.default(1440),
    })
    .prefault({}),
  /** The share of the target after which reviewers are warned. */
  warnAtShare: z.number().min(0.1).max(0.95).default(0.75),
  /** Null counts every hour of every day. */
  calendar: calendarSchema.nullable().default(null),
  /** Who is brought in, and how long after the due time. */
  escalation: z
    .array(
      z.object({
        afterMinutes: z.int().min(0).max(MAX_MINUTES),
        personIds: z.array(z.uuid()).min(1).max(20),
      }),
    )
    .max(10)
    .default([]),
  /** Counted from the due time. */
  expireAfterMinutes: minutes.default(7200),
  approvalValidMinutes: minutes.default(60),
  seedRate: z.number().min(0).max(MAX_SEED_RATE).default(0.05),
  /** Whether a rubber-stamp flag raised here at once requires a second approver for that person. */
  secondApproverWhenFlagged: z.boolean().default(false),
});
export type Queue = z.infer<typeof queueSchema>;
