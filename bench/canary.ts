import { parseArgs } from 'node:util';
import { measureSchema } from '../server/domain/release';
import { proportion } from '../server/review/oversight/proportion';
import {
  DEFAULTS,
  FEWER_ERRORS_MORE_INVALID,
  NO_TOLERANCE,
  USUAL,
  trial,
  type Setting,
} from './canary/trial';
import { median } from './support/load';

const percent = (share: number | null): string => `${(100 * (share ?? 0)).toFixed(1)}%`;

/** How often the judge rolls back a canary that is worse, and one that is not, in seeded trials. */
export default function measure(args: string[]): void {
  const { values } = parseArgs({
    args,
    options: {
      trials: { type: 'string', default: '100' },
      cases: { type: 'string', default: '10000' },
      share: { type: 'string', default: '0.1' },
    },
  });
  const [trials, cases, share] = [Number(values.trials), Number(values.cases), Number(values.share)];
  const usual: Setting = { cases, share, canary: USUAL, thresholds: DEFAULTS };
  const settings: [string, Setting][] = [
    ['half the errors, 3 times the invalid calls', { ...usual, canary: FEWER_ERRORS_MORE_INVALID }],
    ['identical', usual],
    ['identical, with no tolerance', { ...usual, thresholds: NO_TOLERANCE }],
    ...measureSchema.options.map((one): [string, Setting] => [
      `twice the ${one}`,
      { ...usual, canary: { ...USUAL, [one]: 2 * USUAL[one] } },
    ]),
  ];
  console.log(
    `${trials} trials of ${cases} cases, ${percent(share)} on the canary, judged after every case.`,
  );
  const rows = settings.map(([canary, setting]) => {
    const rollbacks = Array.from({ length: trials }, (_, seed) => trial(setting, seed + 1) ?? []).flat();
    const { rate, low, high } = proportion(rollbacks.length, trials);
    return {
      canary,
      'rolled back': percent(rate),
      '95% interval': `${percent(low)} to ${percent(high)}`,
      'median cases until then': rollbacks.length > 0 ? median(rollbacks.map(({ at }) => at)) : null,
    };
  });
  console.table(rows);
}
