import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { configurationKeySchema } from '../../domain/configuration-key';
import { notFound } from '../../domain/errors';
import type { Platform } from '../../platform/platform';
import { currentRelease } from '../../policy/configuration';
import { currentQueues, queueOf } from '../../review/queues/configuration';
import { readRules } from '../../review/rules/configuration';
import { loadStaff } from '../../review/people/staff';
import { reviewersOf } from '../health/waiting';
import { ratioOf } from '../signals/totals';
import { namesOf } from '../subjects';
import { measureSchema, readResources } from './limits';
import { MEASURED_DAYS, profileSchema, readMeasured, type Measured } from './measured';
import { modelQueue, type Scenario } from './queues';
import { loadCarried, loadOf, reviewersNeeded, shareOnTime, type Workload } from './staffing';

const CURVE_POINTS = 8;
const MOST_PRESSURES = 100;
const MOST_VOLUME = 10_000;

export const whatIfSchema = z.object({
  /** The one use case that changes. With none, all do. */
  useCase: configurationKeySchema.optional(),
  /** A multiple of the measured volume. */
  volume: z.number().min(0).max(MOST_VOLUME).default(1),
  /** Items put to a person for each run, in place of the measured rate. */
  referralRate: z.number().min(0).max(10).optional(),
  /** The share of items that must be decided by their due time. */
  onTime: z.number().min(0.5).max(0.999).default(0.95),
});
type WhatIf = z.infer<typeof whatIfSchema>;

const figure = z.number().nullable();

const pressureSchema = z.object({
  kind: z.enum(['agent', 'model', 'queue']),
  id: z.string(),
  name: z.string(),
  measure: z.enum([...measureSchema.options, 'busy_reviewers']),
  basis: z.enum(['stated', 'signalbox', 'rate_limit', 'unknown', 'staff']),
  demand: z.number(),
  limit: figure,
  /** The volume at which demand reaches the limit. Null when it never does, or the limit is unknown. */
  fullAtVolume: figure,
});

const staffingSchema = z.object({
  key: z.string(),
  name: z.string(),
  itemsAnHour: z.number(),
  reviewMinutes: z.number(),
  /** Too few reviews have been timed, so `reviewMinutes` is an assumption. */
  assumed: z.boolean(),
  reviewers: z.int(),
  /** With those reviewers all at work. */
  shareOnTime: z.number(),
  /** Null when no number would do, because reviewing alone overruns the target too often. */
  reviewersNeeded: figure,
  curve: z.array(z.object({ volume: z.number(), reviewersNeeded: figure })),
});

export const forecastSchema = z.object({
  days: z.int(),
  useCases: z.array(profileSchema),
  /** What fills up soonest comes first. */
  pressures: z.array(pressureSchema),
  staffing: z.array(staffingSchema),
});
export type Forecast = z.infer<typeof forecastSchema>;
type Pressure = Forecast['pressures'][number];

function scenarioOf({ useCase, referralRate }: WhatIf, volume: number): Scenario {
  const changes = (key: string): boolean => useCase === undefined || key === useCase;
  return {
    volumeOf: (key) => (changes(key) ? volume : 1),
    referralRateOf: (profile) => (changes(profile.key) ? referralRate : undefined) ?? profile.referralRate,
  };
}

/** To one significant digit. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}

/** Demand is a straight line in volume, so two points give where it meets the limit. */
function against(
  limit: number | null,
  volume: number,
  demandAt: (volume: number) => number,
): Pick<Pressure, 'demand' | 'limit' | 'fullAtVolume'> {
  const fixed = demandAt(0);
  const fullAtVolume = limit === null ? null : ratioOf(Math.max(0, limit - fixed), demandAt(1) - fixed);
  return { demand: demandAt(volume), limit, fullAtVolume };
}

async function onResources(platform: Platform, measured: Measured, whatIf: WhatIf): Promise<Pressure[]> {
  // What a use case used in all becomes what it uses in a minute of its busy hours.
  const pace = new Map(measured.profiles.map(({ key, runs, runsAnHour }) => [key, runsAnHour / 60 / runs]));
  const evenly = 1 / (MEASURED_DAYS * 24 * 60);
  return (await readResources(platform, measured)).map(({ kind, id, name, measure, basis, used, limit }) => ({
    ...{ kind, id, name, measure, basis },
    ...against(limit, whatIf.volume, (volume) => {
      const scenario = scenarioOf(whatIf, volume);
      return used.reduce(
        (all, [key, amount]) => all + amount * (pace.get(key) ?? evenly) * scenario.volumeOf(key),
        0,
      );
    }),
  }));
}

async function onQueues(
  platform: Platform,
  measured: Measured,
  whatIf: WhatIf,
): Promise<{ staffing: Forecast['staffing'][number]; pressure: Pressure }[]> {
  const [queues, staff] = [await currentQueues(platform), await loadStaff(platform.db)];
  const release = await currentRelease(platform);
  const defaults = new Map<string, string>();
  for (const { key } of measured.profiles.filter(({ referralRate }) => referralRate === 0))
    defaults.set(key, queueOf(queues, (await readRules(platform.db, key, release)).defaultQueue).key);

  const { volume, onTime } = whatIf;
  const loaded = [...queues.values()].flatMap(({ key, body }) => {
    const defaultFor = [...defaults.keys()].filter((useCase) => defaults.get(useCase) === key);
    const model = modelQueue(key, body, measured, defaultFor);
    const at = (volume: number): Workload => model.workloadIn(scenarioOf(whatIf, volume));
    if (loadOf(at(1)) === 0) return [];
    const reviewers = reviewersOf(staff, queues, key);
    const load = against(loadCarried(at(1), reviewers, onTime), volume, (point) => loadOf(at(point)));
    return { key, name: body.name, model, at, reviewers, load };
  });
  // The curves run on to where the first queue is full. Short of that, a quiet installation's are flat.
  const firstFull = Math.min(MOST_VOLUME, ...loaded.map(({ load }) => load.fullAtVolume || MOST_VOLUME));
  const step = roundUp(Math.max(volume * 2, 4, firstFull) / CURVE_POINTS);

  return loaded.map(({ key, name, model, at, reviewers, load }) => {
    const work = at(volume);
    const curve = Array.from({ length: CURVE_POINTS }, (_, index) => (index + 1) * step).map((point) => ({
      volume: point,
      reviewersNeeded: reviewersNeeded(at(point), onTime),
    }));
    const staffing = {
      key,
      name,
      itemsAnHour: (60 * loadOf(work)) / (work.visits * work.reviewMinutes),
      reviewMinutes: work.visits * work.reviewMinutes,
      assumed: model.assumed,
      reviewers,
      shareOnTime: shareOnTime(work, reviewers),
      reviewersNeeded: reviewersNeeded(work, onTime),
      curve,
    };
    return {
      staffing,
      pressure: { kind: 'queue', id: key, name, measure: 'busy_reviewers', basis: 'staff', ...load },
    };
  });
}

/** What the last week's runs say about another volume or referral rate. */
export async function readForecast(caller: Caller, whatIf: WhatIf): Promise<Forecast> {
  demand(caller, 'stops.manage');
  const { platform } = caller;
  if (whatIf.useCase && !(await namesOf(platform, 'use_case')).has(whatIf.useCase))
    throw notFound('use case');
  const measured = await readMeasured(platform, Date.now());
  const queues = await onQueues(platform, measured, whatIf);
  const pressures = [
    ...queues.map(({ pressure }) => pressure),
    ...(await onResources(platform, measured, whatIf)),
  ];
  const place = ({ fullAtVolume }: Pressure): number => fullAtVolume ?? Number.MAX_VALUE;
  return {
    days: MEASURED_DAYS,
    useCases: measured.profiles,
    pressures: pressures
      .sort((a, b) => place(a) - place(b))
      // A route whose limit nobody has stated must stay in view, or nobody will.
      .filter(({ kind }, index) => index < MOST_PRESSURES || kind !== 'agent'),
    staffing: queues.map(({ staffing }) => staffing),
  };
}
