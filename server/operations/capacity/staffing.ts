/** The work that reaches one queue. Times are in minutes. */
export interface Workload {
  /** One for each priority. */
  streams: { itemsAMinute: number; targetMinutes: number }[];
  /** How often an item is picked up: second approvals, escalations and seeds make it more than once. */
  visits: number;
  /** The mean of one visit, and its standard deviation over that mean. */
  reviewMinutes: number;
  spread: number;
}

/** Points of the standard normal curve, with their weights. */
const CURVE = (() => {
  const points = Array.from({ length: 161 }, (_, index) => (index - 80) / 20);
  const total = points.reduce((sum, z) => sum + Math.exp(-(z ** 2) / 2), 0);
  return points.map((z) => ({ z, weight: Math.exp(-(z ** 2) / 2) / total }));
})();

const rateOf = (streams: Workload['streams']): number =>
  streams.reduce((sum, { itemsAMinute }) => sum + itemsAMinute, 0);

/** How many reviewers the work keeps busy. */
export function loadOf({ streams, visits, reviewMinutes }: Workload): number {
  return rateOf(streams) * visits * reviewMinutes;
}

/** Erlang C: the chance that an item finds every reviewer busy. */
function chanceOfWaiting(load: number, reviewers: number): number {
  let blocked = 1;
  // The recurrence forgets its start, so terms far below the load can be left out.
  for (let count = Math.max(1, Math.floor(load - 10 * Math.sqrt(load))); count <= reviewers; count++)
    blocked = (load * blocked) / (count + load * blocked);
  return blocked / (1 - (load / reviewers) * (1 - blocked));
}

/**
 * The share of items that are decided by their due time. Waits follow Erlang C, stretched by the spread of
 * review times (Allen and Cunneen), and review times are taken to be log-normal. The queue serves the item
 * that is due soonest, so the priorities share their slack and fall late together: when the backlog exceeds
 * the slack that they have on average.
 */
export function shareOnTime(work: Workload, reviewers: number): number {
  const { streams, visits, reviewMinutes, spread } = work;
  const [rate, load] = [rateOf(streams), loadOf(work)];
  if (rate === 0) return 1;
  if (reviewers <= load) return 0;
  const waiting = chanceOfWaiting(load, reviewers);
  const meanWait = (busy: number): number => (((1 + spread ** 2) / 2) * reviewMinutes) / (reviewers - busy);
  const variance = Math.log(1 + spread ** 2 / visits);

  let late = 0;
  for (const { itemsAMinute, targetMinutes } of streams) {
    // Even the most urgent item waits for a reviewer to finish, and for those as urgent as itself.
    const ahead = loadOf({ ...work, streams: streams.filter((one) => one.targetMinutes <= targetMinutes) });
    for (const { z, weight } of CURVE) {
      const own = visits * reviewMinutes * Math.exp(z * Math.sqrt(variance) - variance / 2);
      const slack = streams.reduce(
        (sum, one) => sum + one.itemsAMinute * Math.max(0, one.targetMinutes - own),
        0,
      );
      const patience = Math.min(slack / rate / meanWait(load), (targetMinutes - own) / meanWait(ahead));
      late += weight * (itemsAMinute / rate) * (own >= targetMinutes ? 1 : waiting * Math.exp(-patience));
    }
  }
  return Math.max(0, 1 - late);
}

/** The fewest reviewers at work who decide `goal` of the items on time. Null when reviewing alone takes too long. */
export function reviewersNeeded(work: Workload, goal: number): number | null {
  const load = loadOf(work);
  if (load === 0) return 0;
  // With this many, nothing waits.
  let [tooFew, enough] = [Math.floor(load), Math.ceil(load + 8 * Math.sqrt(load)) + 8];
  if (shareOnTime(work, enough) < goal) return null;
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (shareOnTime(work, middle) >= goal) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** The most load that so many reviewers can carry at `goal`, for work of this kind. */
export function loadCarried(work: Workload, reviewers: number, goal: number): number {
  const at = (load: number): Workload => ({
    ...work,
    streams: work.streams.map((one) => ({ ...one, itemsAMinute: (one.itemsAMinute * load) / loadOf(work) })),
  });
  let [low, high] = [0, reviewers];
  for (let step = 0; step < 20; step++) {
    const middle = (low + high) / 2;
    if (shareOnTime(at(middle), reviewers) >= goal) low = middle;
    else high = middle;
  }
  return low;
}
