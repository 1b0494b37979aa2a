export const PLANS = ['Starter', 'Business', 'Enterprise'] as const;
export type PlanName = (typeof PLANS)[number];

export interface Product {
  name: string;
  priceUsd: number;
  /** Label to value, in the order of the data sheet. */
  specs: Record<string, string>;
}

const PLAN_ROWS = [
  'Participants per meeting',
  'Recording storage',
  'Single sign-on (SSO)',
  'Audit log',
  'API access',
  'Uptime SLA',
  'Support',
];

/** One plan's column in a comparison. Rivals' plans have the same rows as ours. */
function planSpecs(priceUsd: number, values: string[]): Record<string, string> {
  const rows = PLAN_ROWS.map((label, index): [string, string] => [label, values[index] ?? 'Not stated']);
  return { Price: `$${priceUsd} per seat a month`, ...Object.fromEntries(rows) };
}

function plan(name: PlanName, priceUsd: number, values: string[]): Product {
  return { name, priceUsd, specs: planSpecs(priceUsd, values) };
}

function device(name: string, priceUsd: number, specs: Record<string, string>): Product {
  return { name, priceUsd, specs: { Price: `$${priceUsd}`, ...specs, Warranty: '2 years' } };
}

export const DEVICES = [
  device('Halo camera', 249, { Video: '4K at 30 frames a second', 'Field of view': '120°', Port: 'USB-C' }),
  device('Echo speakerphone', 179, { Microphones: '6', Range: '5 metres', Battery: '15 hours' }),
  device('Drift headset', 89, { 'Noise cancelling': 'Active', Battery: '30 hours', Weight: '180 g' }),
];

export const PRODUCTS = [
  plan('Starter', 8, ['25', '10 GB', 'No', 'No', 'No', 'None', 'E-mail']),
  plan('Business', 18, ['200', '500 GB', 'Yes', 'No', 'Yes', '99.9%', 'Chat in business hours']),
  plan('Enterprise', 32, ['1,000', 'Unlimited', 'Yes', 'Yes', 'Yes', '99.99%', '24/7 with a named manager']),
  ...DEVICES,
];

export const RIVALS = [
  {
    name: 'Vantora',
    specs: planSpecs(38, ['500', '2 TB', 'Yes', 'Paid add-on', 'Yes', '99.9%', '24/7']),
  },
  {
    name: 'Meetwell',
    specs: planSpecs(27, ['300', '1 TB', 'Yes', 'No', 'Paid add-on', '99.5%', 'Business hours']),
  },
];
