import type { RunContext } from '../../calls/context';
import { fieldsOf, labelOf } from '../../domain/fields';
import { readPath } from '../../domain/json';
import type { PlanStep } from '../../domain/plan';
import { canonicalJson } from '../../evidence/digest';
import { NAMES_A_RECORD } from '../../review/related/resources';
import type { Judged, JudgedSteps, PlanRefusal } from './judged';

/** The value that an argument will have, when that can be told before the run and whichever agent serves it. */
function foreseen(run: RunContext, steps: JudgedSteps, judged: Judged, name: string): unknown {
  const given = wired(run, steps, judged, name);
  const values = new Set(
    judged.members.map(({ bindings }) => run.principal.attributes[bindings[name] ?? ''] ?? given),
  );
  return values.size === 1 ? [...values][0] : undefined;
}

function wired(run: RunContext, steps: JudgedSteps, { step }: Judged, name: string): unknown {
  const wire = step.inputs[name];
  if (!wire && step.after.length === 0) return run.request.input[name];
  if (wire?.from === 'value') return wire.value;
  if (wire?.from === 'input') return readPath(run.request.input, wire.path);
  // A lookup that is given an id answers about that id.
  const source = wire?.from === 'step' && wire.path === name ? steps.get(wire.step) : undefined;
  return source?.capability.tier === 1 ? foreseen(run, steps, source, name) : undefined;
}

/** The arguments that say which record a step changes, each with the ids that it is known to hold. */
function recordOf(run: RunContext, steps: JudgedSteps, judged: Judged): Map<string, string[] | undefined> {
  const record = new Map<string, string[] | undefined>();
  for (const { name } of fieldsOf(judged.capability.inputSchema)) {
    if (!NAMES_A_RECORD.test(labelOf(name))) continue;
    const value = foreseen(run, steps, judged, name);
    const ids = [value].flat().map((id) => String(id).trim().toLowerCase());
    record.set(labelOf(name).replace(/ ids?$/, ''), value === undefined ? undefined : ids);
  }
  return record;
}

interface Writer {
  step: PlanStep;
  record: ReturnType<typeof recordOf>;
}

const callOf = ({ family, instruction, inputs, after }: PlanStep): string =>
  canonicalJson([family, instruction, inputs, after]);

/** Two steps are apart only when an id that both take is known to differ. With no ids, only the same call clashes. */
function mayClash(one: Writer, other: Writer): boolean {
  const shared = [...one.record].filter(([name]) => other.record.has(name));
  if (shared.length === 0)
    return one.step.family === other.step.family && callOf(one.step) === callOf(other.step);
  return !shared.some(([name, ids]) => {
    const others = other.record.get(name);
    return ids && others && !ids.some((id) => others.includes(id));
  });
}

/** The pairs of steps that could change one record at the same time, the earlier in the plan first. */
export function clashingWrites(run: RunContext, ordered: PlanStep[], steps: JudgedSteps): [string, string][] {
  if ([...steps.values()].filter(({ capability }) => capability.tier > 1).length < 2) return [];
  const clashes: [string, string][] = [];
  const writers: Writer[] = [];
  const ancestors = new Map<string, Set<string>>();
  for (const step of ordered) {
    const before = new Set(step.after.flatMap((id) => [id, ...(ancestors.get(id) ?? [])]));
    ancestors.set(step.id, before);
    const judged = steps.get(step.id);
    if (!judged || judged.capability.tier === 1) continue;
    const writer = { step, record: recordOf(run, steps, judged) };
    for (const other of writers.toReversed()) {
      if (before.has(other.step.id) || !mayClash(writer, other)) continue;
      clashes.push([other.step.id, step.id]);
      // One order settles it for all that the other follows.
      for (const id of [other.step.id, ...(ancestors.get(other.step.id) ?? [])]) before.add(id);
    }
    writers.push(writer);
  }
  return clashes;
}

export function clashRefusal([first, second]: [string, string]): PlanRefusal {
  return {
    reason: 'invalid_plan',
    stepId: second,
    message: `Steps “${first}” and “${second}” could change the same record at the same time. Put one after the other.`,
  };
}
