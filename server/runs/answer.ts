import { labelOf } from '../domain/fields';
import type { JsonObject } from '../domain/json';
import { planSchema } from '../domain/plan';
import { stepResultSchema, type Answer, type StepResult } from '../domain/result';
import { describeReason } from '../domain/run-status';
import type { Content } from '../evidence/content';
import type { RunState, Step } from './machine/state';

function dataAsText(data: JsonObject): string {
  return Object.entries(data)
    .map(([name, value]) => `${labelOf(name)}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n');
}

function textOf(step: Step, result: StepResult | undefined): string {
  if (!result) return `A person confirmed that “${step.name}” was carried out.`;
  if (!result.text.trim() && result.files)
    return `“${step.name}” gave ${result.files.map(({ name }) => name).join(', ')}.`;
  const fallback =
    result.status === 'not_found' ? `“${step.name}” found nothing.` : `“${step.name}” is done.`;
  return result.text.trim() || dataAsText(result.data ?? {}) || fallback;
}

/** The completed steps whose results make the answer. */
export function lastProducers({ steps }: RunState): Step[] {
  const completed = steps.filter(({ phase }) => phase.is === 'completed');
  // A result is used up by a producing step after it, also by way of a check between them.
  const used = new Set<string>();
  for (const step of [...completed].reverse()) {
    if (!step.checks || used.has(step.id)) for (const id of step.after) used.add(id);
  }
  return completed.filter((step) => !step.checks && !used.has(step.id));
}

/** The words of the last producing steps, all of them when they ran side by side, and what is lacking. */
export async function composeAnswer(
  content: Content,
  state: RunState,
): Promise<{ answer?: Answer; partial: boolean }> {
  const results = new Map<Step, StepResult | undefined>();
  for (const step of state.steps) {
    if (step.phase.is !== 'completed') continue;
    results.set(step, step.phase.result && (await content.get(step.phase.result, stepResultSchema)));
  }
  if (results.size === 0 || !state.plan) return { partial: false };

  const last = lastProducers(state).map((step) => [step, results.get(step)] as const);
  const { uncovered } = await content.get(state.plan.ref, planSchema);
  const missing = [
    ...uncovered.map((part) => `No agent covers “${part.replace(/[.,;!]$/, '')}”.`),
    ...state.steps.flatMap(({ name, phase }) =>
      'reason' in phase && !('replaced' in phase && phase.replaced)
        ? `“${name}” gave no result. ${describeReason(phase.reason)}`
        : [],
    ),
    ...[...results].flatMap(([{ name }, result]) =>
      result?.status === 'partial' ? `“${name}” did only part of its work.` : [],
    ),
  ];
  const sources = new Map(
    [...results.values()].flatMap((result) => result?.sources ?? []).map((source) => [source.id, source]),
  );
  const text = (last.length > 0 ? last : [...results])
    .map(([step, result]) => textOf(step, result))
    .join('\n\n');
  const files = last.flatMap(([, result]) => result?.files ?? []);
  return {
    answer: { text, missing, files, fallback: state.fallback, sources: [...sources.values()] },
    partial: missing.length > 0,
  };
}
