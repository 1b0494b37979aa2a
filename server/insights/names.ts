import type { z } from 'zod';
import type { Caller } from '../access/caller';
import { visibleAgents } from '../access/visibility';
import type { Platform } from '../platform/platform';
import { planMadeSchema } from '../registry/reputation/run-facts';

type Steps = z.infer<typeof planMadeSchema>['steps'];

const shapeSchema = planMadeSchema.omit({ source: true });

const MAX_STAGES = 6;
const MAX_ABREAST = 3;

function stageName(names: string[]): string {
  const parts = [...new Set(names)].sort().map((name) => {
    const times = names.filter((other) => other === name).length;
    return times > 1 ? `${name} ×${times}` : name;
  });
  const more = parts.length - MAX_ABREAST;
  return (more > 1 ? [...parts.slice(0, MAX_ABREAST), `${more} more`] : parts).join(' + ');
}

/** "Classify → Search + Diagnose → Write": stages in order, with what runs side by side joined by a plus. */
export function workflowName(steps: Pick<Steps[number], 'id' | 'name' | 'after'>[]): string {
  const stages: string[] = [];
  for (let left = steps; left.length > 0;) {
    const waiting = new Set(left.map((step) => step.id));
    const ready = left.filter((step) => !step.after.some((id) => waiting.has(id)));
    stages.push(stageName((ready.length > 0 ? ready : left).map((step) => step.name)));
    left = ready.length > 0 ? left.filter((step) => !ready.includes(step)) : [];
  }
  if (stages.length > MAX_STAGES)
    stages.splice(MAX_STAGES - 2, stages.length - MAX_STAGES + 1, `${stages.length - MAX_STAGES + 1} more`);
  return stages.join(' → ');
}

/** Names workflows for one viewer. A skill that does not exist for them is not named. */
export async function workflowNames(
  { platform: { db }, principal }: Caller,
  shapes: string[],
): Promise<(shape: string) => string> {
  const rows = await db.planShape.findMany({ where: { shape: { in: shapes } } });
  const plans = rows.map((row) => shapeSchema.parse(row));
  const families = [...new Set(plans.flatMap(({ steps }) => steps.map((step) => step.family)))];
  const seen = await db.capability.groupBy({
    by: ['family'],
    where: { family: { in: families }, agent: visibleAgents(principal) },
  });
  const visible = new Set(seen.map(({ family }) => family));
  const names = new Map(
    plans.map(({ shape, steps }) => [
      shape,
      workflowName(
        steps.map((step) => (visible.has(step.family) ? step : { ...step, name: 'Another step' })),
      ),
    ]),
  );
  return (shape) => names.get(shape) ?? 'No plan';
}

export async function teamNames({ db }: Platform): Promise<(teamId: string) => string> {
  const names = new Map((await db.team.findMany()).map(({ id, name }) => [id, name]));
  return (teamId) => names.get(teamId) ?? 'A former team';
}
