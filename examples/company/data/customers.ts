import type { PlanName } from './products';

export interface Customer {
  id: string;
  name: string;
  plan: PlanName;
  seats: number;
  /** For one year. */
  contractValueUsd: number;
  region: string;
  contact: string;
  /** The contract renews on the first day of this month. */
  renewalMonth: string;
}

const ROWS: [string, PlanName, number, number, string, string][] = [
  ['Alderbrook Clinics', 'Enterprise', 420, 148_000, 'North America', 'March'],
  ['Bluefin Marine', 'Business', 85, 18_300, 'Europe', 'June'],
  ['Cobaltine Mining', 'Enterprise', 610, 212_000, 'Asia Pacific', 'September'],
  ['Dunmore Academy', 'Starter', 30, 2_880, 'Europe', 'August'],
  ['Everpine Hotels', 'Enterprise', 260, 96_500, 'North America', 'November'],
  ['Foxglove Studios', 'Business', 48, 10_350, 'North America', 'February'],
  ['Greywater Utilities', 'Enterprise', 880, 295_000, 'Europe', 'May'],
  ['Hollis Bakeries', 'Starter', 12, 1_150, 'North America', 'October'],
  ['Ironvale Motors', 'Enterprise', 340, 124_000, 'Europe', 'January'],
  ['Juniper Legal', 'Business', 120, 25_900, 'Asia Pacific', 'April'],
  ['Kitewing Air', 'Enterprise', 190, 71_000, 'Asia Pacific', 'July'],
  ['Lumenfield Farms', 'Business', 64, 13_800, 'North America', 'December'],
];

export const CUSTOMERS: Customer[] = ROWS.map(
  ([name, plan, seats, contractValueUsd, region, renewalMonth], index) => ({
    id: `CUS-${101 + index}`,
    name,
    plan,
    seats,
    contractValueUsd,
    region,
    contact: `purchasing@${shortName(name)}.example`,
    renewalMonth,
  }),
);

function shortName(name: string): string {
  return name.toLowerCase().split(' ')[0] ?? '';
}

/** The customers that a text names, by id or by the first word of their name. */
export function customersIn(text: string): Customer[] {
  const lower = text.toLowerCase();
  return CUSTOMERS.filter(
    ({ id, name }) => lower.includes(id.toLowerCase()) || lower.includes(shortName(name)),
  );
}

export function customerName(id: string): string {
  return CUSTOMERS.find((customer) => customer.id === id)?.name ?? id;
}
