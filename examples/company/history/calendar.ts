const HOUR_MS = 3_600_000;
export const HISTORY_MS = 30 * 24 * HOUR_MS;
/** The history stops this long before it is made, which leaves time for its last reviews. */
export const LONGEST_WAIT_MS = 10 * HOUR_MS;

/** Busy on weekdays and in office hours, and busier as the month goes on. */
function businessAt(time: number, progress: number): number {
  const date = new Date(time);
  const weekday = date.getDay() % 6 !== 0;
  const working = date.getHours() >= 8 && date.getHours() < 18;
  return (weekday ? 1 : 0.25) * (working ? 1 : 0.08) * (0.6 + progress);
}

/** When each of so many requests was made, oldest first. */
export function momentsUpTo(endsAt: number, count: number): number[] {
  const start = endsAt - LONGEST_WAIT_MS - HISTORY_MS;
  const hours = HISTORY_MS / HOUR_MS;
  const weights = Array.from({ length: hours }, (_, hour) =>
    businessAt(start + hour * HOUR_MS, hour / hours),
  );
  const share = weights.reduce((sum, weight) => sum + weight, 0) / count;
  const moments: number[] = [];
  let before = 0;
  weights.forEach((weight, hour) => {
    for (let due; (due = (moments.length + 0.5) * share) < before + weight;) {
      moments.push(Math.round(start + (hour + (due - before) / weight) * HOUR_MS));
    }
    before += weight;
  });
  return moments;
}
