import { z } from 'zod';
import type { Queue } from '../../domain/queue';
import type { Priority } from '../../domain/review';
import { addBusinessMinutes } from './clock';

export const alarmsSchema = z.array(
  z.object({
    kind: z.enum(['warning', 'breach', 'escalation', 'expiry']),
    at: z.number(),
    personIds: z.array(z.string()).default([]),
  }),
);
export type Alarm = z.infer<typeof alarmsSchema>[number];

export interface Schedule {
  warnAt: Date;
  dueAt: Date;
  expiresAt: Date;
  alarms: Alarm[];
}

/** Every moment of an item's clock. It is fixed when the item opens. */
export function scheduleOf(queue: Queue, priority: Priority, openedAt: Date): Schedule {
  const after = (start: Date, minutes: number): Date => addBusinessMinutes(start, minutes, queue.calendar);
  const alarm = (kind: Alarm['kind'], at: Date, personIds: string[] = []): Alarm => ({
    kind,
    at: at.getTime(),
    personIds,
  });
  const target = queue.targetMinutes[priority];
  const warnAt = after(openedAt, target * queue.warnAtShare);
  const dueAt = after(openedAt, target);
  const expiresAt = after(dueAt, queue.expireAfterMinutes);
  const chain = queue.escalation.map((step) =>
    alarm('escalation', after(dueAt, step.afterMinutes), step.personIds),
  );
  const alarms = [alarm('warning', warnAt), alarm('breach', dueAt), ...chain, alarm('expiry', expiresAt)];
  return { warnAt, dueAt, expiresAt, alarms };
}

/** The columns that make the first of `alarms` ring. */
export function armed(
  alarms: Alarm[],
  clockOffsetMs: number | bigint,
): { alarms: Alarm[]; alarmAt: Date | null } {
  return { alarms, alarmAt: alarms[0] ? new Date(alarms[0].at + Number(clockOffsetMs)) : null };
}
