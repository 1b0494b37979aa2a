import { z } from 'zod';
import type { Capability } from '../../domain/capability';
import { groupBy } from '../../domain/group-by';
import { wireSchema, type Plan } from '../../domain/plan';
import { canonicalJson, sha256 } from '../../evidence/digest';
import type { Registry } from '../../registry/view';
import { isChecker, isWriter } from '../builtin/cards/finishers';
import { profileOf } from '../builtin/cards/profile';

const [, , fromStep, fromText] = wireSchema.options;

/** One step of a template. Every word in it comes from an agent's card, and none from a request. */
export const templateStepSchema = z.object({
  id: z.string(),
  capability: z.string(),
  family: z.string(),
  name: z.string(),
  after: z.array(z.string()),
  checks: z.boolean(),
  /** The request called for it. Otherwise it only supplies or finishes another step's work. */
  asked: z.boolean(),
  /** The arguments that come from earlier steps. */
  wires: z.record(z.string(), z.discriminatedUnion('from', [fromStep, fromText])),
  /** Digests of the contracts that it has worked with. */
  contracts: z.array(z.string()),
});
export type TemplateStep = z.infer<typeof templateStepSchema>;

const digests = new WeakMap<Capability, string>();

/** A new version that keeps its contract and its tier keeps its digest. */
export function contractOf(capability: Capability): string {
  const { inputSchema, outputSchema, bindings, tier } = capability;
  const digest =
    digests.get(capability) ??
    sha256(canonicalJson([inputSchema, outputSchema, bindings, tier])).slice(0, 16);
  digests.set(capability, digest);
  return digest;
}

const familiesByView = new WeakMap<Registry, Map<string, Capability[]>>();

/** A family's listed skills, whether or not they are healthy. */
export function membersOf(registry: Registry, family: string): Capability[] {
  const families = familiesByView.get(registry) ?? groupBy(registry.listed.values(), (skill) => skill.family);
  familiesByView.set(registry, families);
  return families.get(family) ?? [];
}

/** A model writes paths freely, and one such as `byName.Acme` would carry a value. */
function isInContract(path: string, { outputSchema }: Capability): boolean {
  const contract = JSON.stringify(outputSchema);
  return path.split('.').every((part) => /^(?:\d?|\*)$/.test(part) || contract.includes(`"${part}":`));
}

/**
 * A plan without its values, instructions and step names, in the plan's own order. Null when one of its
 * skills has gone, a wire cannot be told from a value, or it had to ask the requester.
 */
export function structureOf({ steps, source }: Plan, registry: Registry): TemplateStep[] | null {
  if (steps.some(({ asks }) => asks?.length)) return null;
  const named = new Map<string, { id: string; members: Capability[] }>();
  for (const { id, capability, family } of steps) {
    const stem = capability.replace(/[^\w.:-]+/g, '-').slice(0, 56);
    const taken = [...named.values()].some((other) => other.id === stem);
    named.set(id, { id: taken ? `${stem}-${named.size + 1}` : stem, members: membersOf(registry, family) });
  }
  const idOf = (id: string): string => named.get(id)?.id ?? '';

  const structure: TemplateStep[] = [];
  for (const { id, capability, family, after, checks, inputs, match } of steps) {
    const members = named.get(id)?.members ?? [];
    if (!members[0]) return null;
    const profile = profileOf(members[0]);
    const wires: TemplateStep['wires'] = {};
    for (const { name } of profile.inputs) {
      const wire = inputs[name];
      if (wire?.from === 'text')
        wires[name] = { from: 'text', steps: wire.steps.map(idOf), otherwise: wire.otherwise?.map(idOf) };
      if (wire?.from !== 'step') continue;
      if (!named.get(wire.step)?.members.some((skill) => isInContract(wire.path, skill))) return null;
      wires[name] = { ...wire, step: idOf(wire.step) };
    }
    structure.push({
      id: idOf(id),
      capability,
      family,
      name: members[0].name,
      after: after.map(idOf),
      checks,
      asked: source === 'model' ? !isWriter(profile) && !isChecker(profile) : match !== undefined,
      wires,
      contracts: [...new Set(members.map(contractOf))],
    });
  }
  return structure;
}

export const hasTwins = (steps: TemplateStep[]): boolean =>
  new Set(steps.map(({ capability }) => capability)).size < steps.length;

/** Whether the newer structure was planned against a contract that the older one never saw. */
export function hasNewContract(older: TemplateStep[], newer: TemplateStep[]): boolean {
  const known = new Set(older.flatMap(({ family, contracts }) => contracts.map((one) => `${family} ${one}`)));
  return newer.some(({ family, contracts }) => contracts.some((one) => !known.has(`${family} ${one}`)));
}

/** One request states an argument that the next leaves to an earlier step, so a template gathers wires. */
export function withWiresOf(older: TemplateStep[], newer: TemplateStep[]): TemplateStep[] {
  if (hasTwins(older)) return older;
  return older.map((step) => ({
    ...step,
    wires: { ...newer.find(({ id }) => id === step.id)?.wires, ...step.wires },
  }));
}
