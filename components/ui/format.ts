export { countOf, formatCount } from '@/server/domain/words';

/** "840 ms", "2.4 s", "3 min 5 s", "2 h 10 min", "3 d 4 h". */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(Math.max(0, ms))} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const pair = (total: number, per: number, large: string, small: string): string =>
    `${Math.floor(total / per)} ${large}${total % per ? ` ${total % per} ${small}` : ''}`;
  if (ms < 3_599_500) return pair(Math.round(ms / 1000), 60, 'min', 's');
  if (ms < 86_370_000) return pair(Math.round(ms / 60_000), 60, 'h', 'min');
  return pair(Math.round(ms / 3_600_000), 24, 'd', 'h');
}

export function formatPercent(fraction: number): string {
  return fraction.toLocaleString('en-US', { style: 'percent', maximumFractionDigits: 1 });
}

/** In the browser's zone, which it names. */
export function formatTime(at: string | number | Date, seconds = false): string {
  const date = new Date(at);
  return date.toLocaleString('en-US', {
    year: date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    second: seconds ? '2-digit' : undefined,
    hourCycle: 'h23',
    timeZoneName: 'short',
  });
}

/** A day is not a moment, so no zone may move it. */
export function formatDay(day: string, year = false): string {
  return new Date(day).toLocaleDateString('en-US', {
    timeZone: 'UTC',
    month: 'short',
    day: 'numeric',
    year: year ? 'numeric' : undefined,
  });
}

/** "just now", "5 min ago", "in 3 h". */
export function formatRelative(at: string | number | Date, now: number): string {
  const ahead = new Date(at).getTime() - now;
  const minutes = Math.floor(Math.abs(ahead) / 60_000);
  if (minutes < 1) return ahead > 15_000 ? 'in under a minute' : 'just now';
  const span =
    minutes < 60
      ? `${minutes} min`
      : minutes < 2880
        ? `${Math.round(minutes / 60)} h`
        : `${Math.round(minutes / 1440)} d`;
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}
