import { DateTime } from 'luxon';
import { MODES, type PriorityMode } from '../domain/priority-mode';
import { ADMISSION_PRIORITIES, type UseCase } from '../domain/use-case';

/** The mode in force at an instant, by the wall clock of the schedule's zone. */
export function modeAt({ priorityMode, schedule }: UseCase, now: number): PriorityMode {
  if (!schedule) return priorityMode;
  const local = DateTime.fromMillis(now, { zone: schedule.zone, locale: 'en' });
  const time = local.toFormat('HH:mm');
  const [today, yesterday] = [local.weekday, local.weekday - 1 || 7];
  const open = schedule.windows.find(({ from, to, days }) =>
    from < to
      ? days.includes(today) && from <= time && time < to
      : (days.includes(today) && from <= time) || (days.includes(yesterday) && time < to),
  );
  return open?.mode ?? priorityMode;
}

export interface Pace {
  priorityMode: PriorityMode;
  /** Of its job in the queue. */
  priority: number;
  deferredUntil: number | undefined;
}

/** Batches are counted from midnight, and one always starts at the next. */
function nextBatch({ batchMinutes, schedule }: UseCase, now: number): number {
  const midnight = DateTime.fromMillis(now, { zone: schedule?.zone ?? 'utc' }).startOf('day');
  const [start, every] = [midnight.toMillis(), batchMinutes * 60_000];
  return Math.min(
    start + (Math.floor((now - start) / every) + 1) * every,
    midnight.plus({ days: 1 }).toMillis(),
  );
}

/** How soon a run that is asked for now is taken up. It keeps its mode to the end. */
export function paceOf(useCase: UseCase, now: number): Pace {
  const priorityMode = modeAt(useCase, now);
  const { deferrable } = MODES[priorityMode];
  return {
    priorityMode,
    // Each level leaves room above it for runs that are being resumed.
    priority: 2 * (ADMISSION_PRIORITIES.indexOf(useCase.admission) - Number(deferrable)),
    deferredUntil: deferrable && useCase.batchMinutes > 0 ? nextBatch(useCase, now) : undefined,
  };
}
