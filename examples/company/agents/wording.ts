export function dollars(amount: number): string {
  const cents = Number.isInteger(amount) ? 0 : 2;
  return `$${amount.toLocaleString('en-US', { minimumFractionDigits: cents, maximumFractionDigits: cents })}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

const MOST_LINES = 25;

/** A heading over a list, cut where a reader would stop. */
export function listed(heading: string, lines: string[]): string {
  const rest = lines.length > MOST_LINES ? [`…and ${lines.length - MOST_LINES} more.`] : [];
  return [heading, ...lines.slice(0, MOST_LINES).map((line) => `- ${line}`), ...rest].join('\n');
}

export interface Period {
  from?: string;
  to?: string;
}

export function within(day: string, { from, to }: Period): boolean {
  return day >= (from ?? day) && day <= (to ?? day);
}

export function during({ from, to }: Period): string {
  return `${from ? ` from ${from}` : ''}${to ? ` to ${to}` : ''}`;
}
