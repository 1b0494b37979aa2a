import { formatUsd, toUsd } from '../../domain/money';
import { describeReason, reasonSchema } from '../../domain/run-status';
import { countOf, listOf } from '../../domain/words';
import type { RunEvent } from './facts';
import { cacheSentences } from './plan-cache';

const MAKERS: Record<string, string> = {
  workflow: 'The caller’s workflow has',
  cache: 'The plan cache served a template of',
  model: 'A model made a plan of',
  builtin: 'The built-in planner made a plan of',
};

export function planned({ data }: RunEvent): string[] {
  const { steps = [], source = 'builtin', planOrigin, repaired, planningMicros } = data;
  const by =
    source === 'workflow' && planOrigin
      ? `Version ${planOrigin.version} of the workflow “${planOrigin.key}” has`
      : MAKERS[source];
  const count = countOf(steps.length, 'step');
  return [
    `${by} ${count}: ${listOf(steps.map(({ name }) => name))}.`,
    repaired ? 'It passed the validator after one repair.' : 'It passed the validator.',
    ...cacheSentences(data.cache),
    planningMicros ? `Planning cost ${formatUsd(toUsd(planningMicros))}.` : '',
  ];
}

const MODEL_FAILURES: Record<string, string> = {
  unaffordable: 'The budget leaves too little for a model to plan.',
  nothing_fits: 'The model found no skill that fits.',
  bad_output: 'The model’s reply was not a plan.',
  prompt_injection: 'The model was not asked to plan: the text looks like prompt injection.',
  upstream_timeout: 'The model did not plan in time.',
};

export function passedOver({ data: { source, code = '' } }: RunEvent): string[] {
  const failure = source === 'model' ? MODEL_FAILURES[code] : undefined;
  const { data: reason } = reasonSchema.safeParse(code);
  if (failure || !reason) return [failure ?? 'The model could not be asked to plan.'];
  return [
    `The validator refused ${source === 'cache' ? 'the cached plan' : 'the model’s plan'}.`,
    describeReason(reason),
  ];
}
