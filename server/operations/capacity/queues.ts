import { DateTime } from 'luxon';
import { MINUTE_MS } from '../../domain/durations';
import type { Calendar, Queue } from '../../domain/queue';
import { prioritySchema } from '../../domain/review';
import { addBusinessMinutes } from '../../review/sla/clock';
import { REVIEWS } from '../signals/rollups';
import { totalOf } from '../signals/totals';
import { MEASURED_DAYS, visitsOf, type Measured, type Profile } from './measured';
import type { Workload } from './staffing';

/** Until this many reviews have been timed, the forecast assumes a review time and says so. */
const LEAST_TIMED = 5;
const ASSUMED_REVIEW_MINUTES = 5;
const WEEK_MINUTES = 7 * 24 * 60;

/** How much of a use case is asked for, against what was measured. */
export interface Scenario {
  volumeOf(useCaseKey: string): number;
  referralRateOf(profile: Profile): number;
}

/** Measured with the queue's own clock, over a week that has no holiday and no change of the clocks. */
export function openMinutesAWeek(calendar: Calendar | null): number {
  if (!calendar) return WEEK_MINUTES;
  const plain = { ...calendar, zone: 'UTC', holidays: [] };
  const monday = DateTime.utc().startOf('week').toJSDate();
  let [low, high] = [1, WEEK_MINUTES + 1];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    const fits =
      addBusinessMinutes(monday, middle, plain).getTime() <= monday.getTime() + WEEK_MINUTES * MINUTE_MS;
    if (fits) low = middle;
    else high = middle;
  }
  return low;
}

export interface QueueModel {
  assumed: boolean;
  workloadIn(scenario: Scenario): Workload;
}

/** `defaultFor` names the use cases whose items would come here, if they have made none so far. */
export function modelQueue(
  key: string,
  queue: Queue,
  { profiles, reviews }: Measured,
  defaultFor: string[],
): QueueModel {
  const own = reviews.filter(({ queueKey }) => queueKey === key);
  const total = totalOf(own, REVIEWS.measures);
  const assumed = total.timedVotes < LEAST_TIMED || total.tookMs === 0;
  const seconds = total.tookMs / 1000 / total.timedVotes;
  const spread = assumed
    ? 1
    : Math.sqrt(Math.max(0, total.tookSquares / total.timedVotes / seconds ** 2 - 1));
  const openMinutes = (openMinutesAWeek(queue.calendar) * MEASURED_DAYS) / 7;

  /** The share of a use case's items that come here with this priority. */
  function shareOf({ key: useCase, runs, referralRate }: Profile, priority: string): number {
    if (referralRate === 0) return Number(priority === 'normal' && defaultFor.includes(useCase));
    const opened = own.find((row) => row.useCaseKey === useCase && row.priority === priority)?.opened ?? 0;
    return opened / (runs * referralRate);
  }
  // What arrives while the queue is closed must be done in the hours when it is open.
  const runsAMinute = ({ runs, runsAnHour }: Profile): number =>
    Math.max(runsAnHour / 60, runs / openMinutes);

  return {
    assumed,
    workloadIn: (scenario) => ({
      visits: visitsOf(total),
      reviewMinutes: assumed ? ASSUMED_REVIEW_MINUTES : seconds / 60,
      spread,
      streams: prioritySchema.options.map((priority) => ({
        targetMinutes: queue.targetMinutes[priority],
        itemsAMinute: profiles.reduce(
          (all, profile) =>
            all +
            runsAMinute(profile) *
              scenario.volumeOf(profile.key) *
              scenario.referralRateOf(profile) *
              shareOf(profile, priority),
          0,
        ),
      })),
    }),
  };
}
