import { compare, type Scenario } from './capacity/compare';
import { install } from './support/installation';
import { rounded } from './support/load';

const TOLERANCE = 0.15;

const SCENARIOS: Scenario[] = [
  {
    name: 'volume',
    desk: { reviewMinutes: 6, spread: 0.5, targetMinutes: { normal: 20 } },
    measured: { runsAnHour: 30, referralRate: 1, hours: 6, reviewers: 6 },
    whatIf: { volume: 3 },
  },
  {
    name: 'referrals',
    desk: { reviewMinutes: 4, spread: 0.7, targetMinutes: { urgent: 12, normal: 25 }, urgentShare: 0.25 },
    measured: { runsAnHour: 100, referralRate: 0.25, hours: 6, reviewers: 4 },
    whatIf: { volume: 2, referralRate: 0.75 },
  },
  {
    name: 'second-approvers',
    desk: {
      reviewMinutes: 5,
      spread: 0.5,
      targetMinutes: { normal: 30 },
      twoApproverShare: 0.3,
      seedRate: 0.05,
    },
    measured: { runsAnHour: 40, referralRate: 0.5, hours: 8, reviewers: 5 },
    whatIf: { volume: 4 },
  },
];

/** `npm run bench -- capacity [ITEMS] [SEED] [SCENARIO]`: the reviewer forecast against the real queue. */
export default async function capacity([items = '800', seed = '1', only]: string[]): Promise<void> {
  const rows = [];
  for (const scenario of SCENARIOS.filter(({ name }) => name === (only ?? name))) {
    const installation = await install({ SIGNALBOX_ALERT_SECONDS: '0' });
    const comparing = compare(installation, scenario, Number(items), Number(seed));
    const { forecast, simulated, error, trials } = await comparing.finally(() => installation.remove());
    const onTime = Object.entries(trials).map(([reviewers, share]) => `${reviewers}: ${rounded(share, 3)}`);
    rows.push({
      scenario: scenario.name,
      forecast,
      simulated,
      error: rounded(error, 3),
      onTime: onTime.join(', '),
    });
  }
  console.log(`The fewest reviewers who decide 95% of items on time, over ${items} items in each trial`);
  console.table(rows);
  const worstError = Math.max(...rows.map(({ error }) => error));
  console.log(JSON.stringify({ worstError }));
  if (rows.length === 0 || worstError > TOLERANCE) process.exitCode = 1;
}
