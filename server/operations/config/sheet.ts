import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { mayUse, type Capability } from '../../domain/capability';
import { notFound } from '../../domain/errors';
import { fieldsOf, type Field } from '../../domain/fields';
import { toUsd } from '../../domain/money';
import { orderSteps } from '../../domain/order';
import { failurePolicySchema, type Wire, type Workflow } from '../../domain/plan';
import { can } from '../../domain/roles';
import { draftSlot, findingsSlot } from '../../planning/builtin/cards/finishers';
import { profileOf } from '../../planning/builtin/cards/profile';
import { listWorkflows } from '../../planning/workflows/manage';
import { listedAs } from '../../planning/workflows/skills';
import { WORKFLOWS } from '../../planning/workflows/store';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { registryView } from '../../registry/view';

const fieldSchema = z.object({ name: z.string(), type: z.string(), required: z.boolean() });

const stepSchema = z.object({
  id: z.string(),
  capability: z.string(),
  after: z.array(z.string()),
  checks: z.boolean(),
  /** Who could serve it today. */
  agents: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(['agent', 'tool']),
      version: z.string(),
      tier: z.int(),
      idempotent: z.boolean(),
      priceUsd: z.number().nullable(),
      timeoutMs: z.int(),
      dataDomains: z.array(z.string()),
    }),
  ),
  /** Both are empty for a skill that takes and gives plain text. */
  inputs: z.array(fieldSchema.extend({ from: z.string() })),
  outputs: z.array(fieldSchema),
  onFailure: failurePolicySchema,
  /** Null leaves it to the run's priority mode. */
  maxAttempts: z.int().nullable(),
  fallbackOrder: z.array(z.string()),
});
export type SheetStep = z.infer<typeof stepSchema>;

export const sheetSchema = z.object({
  key: z.string(),
  version: z.int(),
  name: z.string(),
  description: z.string(),
  useCases: z.array(z.string()),
  steps: z.array(stepSchema),
});
export type Sheet = z.infer<typeof sheetSchema>;

type Step = Workflow['steps'][number];

const typed = ({ name, required, schema }: Field): z.infer<typeof fieldSchema> => ({
  name,
  required,
  type: [schema.type ?? 'any'].flat().join(' or '),
});

function sourceOf(wire: Wire): string {
  if (wire.from === 'value') return `the fixed value ${JSON.stringify(wire.value)}`;
  if (wire.from === 'input') return `the request’s ${wire.path}`;
  return wire.from === 'step' ? `step ${wire.step}, ${wire.path}` : `the text of ${wire.steps.join(', ')}`;
}

/** Where an argument with no wire comes from, in the order in which a run looks. */
function unwiredSource(
  name: string,
  step: Step,
  skill: Capability | undefined,
  earlier: SheetStep[],
): string {
  const givers = earlier.filter(
    ({ id, outputs }) => step.after.includes(id) && outputs.some((one) => one.name === name),
  );
  if (givers.length > 0) return `step ${givers.map(({ id }) => id).join(' or ')}, by name`;
  const profile = skill && profileOf(skill);
  const readsEarlier =
    profile && [findingsSlot(profile), draftSlot(profile)].some((slot) => slot?.name === name);
  return readsEarlier && step.after.length > 0
    ? sourceOf({ from: 'text', steps: step.after })
    : 'the request';
}

function inputsOf(step: Step, skill: Capability | undefined, earlier: SheetStep[]): SheetStep['inputs'] {
  const declared = fieldsOf(skill?.inputSchema ?? null).map(typed);
  const others = Object.keys(step.inputs).filter((name) => !declared.some((field) => field.name === name));
  return [...declared, ...others.map((name) => ({ name, type: 'any', required: false }))].map((field) => {
    const { name } = field;
    const own = <T>(record: Record<string, T> = {}): T | undefined =>
      Object.hasOwn(record, name) ? record[name] : undefined;
    const [wire, bound, lookup] = [own(step.inputs), own(skill?.bindings), own(skill?.lookups)];
    const from = [
      wire ? sourceOf(wire) : unwiredSource(name, step, skill, earlier),
      bound && `bound to the requester’s ${bound}`,
      lookup && `must have come from ${lookup}`,
    ];
    return { ...field, from: from.filter(Boolean).join('; ') };
  });
}

function stepOf(step: Step, offered: Capability[], earlier: SheetStep[]): SheetStep {
  const { id, capability, after, checks, onFailure = 'propagate', timeoutMs = Infinity } = step;
  const fallbackOrder = step.constraints?.fallbackOrder ?? [];
  const allowed = ({ agentId, agentName }: Capability): boolean =>
    fallbackOrder.length === 0 ||
    fallbackOrder.some((one) => one === agentId || one.toLowerCase() === agentName.toLowerCase());
  const skills = offered.filter(allowed).sort((a, b) => b.id.localeCompare(a.id));
  return {
    ...{ id, capability, after, checks, onFailure, fallbackOrder },
    maxAttempts: step.maxAttempts ?? (onFailure === 'proceed' ? 1 : null),
    agents: skills.map(
      ({ agentName, tool, version, tier, idempotent, priceMicros, dataDomains, ...skill }) => ({
        ...{ name: agentName, kind: tool ? 'tool' : 'agent', version, tier, idempotent, dataDomains },
        priceUsd: priceMicros === null ? null : toUsd(priceMicros),
        timeoutMs: Math.min(timeoutMs, skill.timeoutMs),
      }),
    ),
    inputs: inputsOf(step, skills[0], earlier),
    outputs: fieldsOf(skills[0]?.outputSchema ?? null).map(typed),
  };
}

/** The architecture of one workflow, or of each that the caller can see, against today's registry. */
export async function sheetsOf(caller: Caller, wanted: string | undefined): Promise<Sheet[]> {
  demand(caller, 'workflows.manage');
  const { platform, principal } = caller;
  const visible = (await listWorkflows(caller)).filter(({ key }) => key === (wanted ?? key));
  if (wanted && visible.length === 0) throw notFound('workflow');
  const stored = await configurationAt(platform, WORKFLOWS, await currentRelease(platform));
  const registry = await registryView(platform);
  const offeredAs = (key: string): Capability[] =>
    [...new Set([...listedAs(registry, key), ...(registry.byKey.get(key) ?? [])])].filter(
      (skill) => can(principal, 'agents.manage_all') || mayUse(principal, skill),
    );

  return visible.map(({ key, version, name, description, useCases }) => {
    const ordered = orderSteps(stored.get(key)?.body.steps ?? []);
    const steps: SheetStep[] = [];
    for (const step of typeof ordered === 'string' ? [] : ordered)
      steps.push(stepOf(step, offeredAs(step.capability), steps));
    return { key, version, name, description, useCases, steps };
  });
}
