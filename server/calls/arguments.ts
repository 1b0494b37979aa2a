import type { Capability } from '../domain/capability';
import { takenBy } from '../domain/contract';
import { fieldsOf, type Field } from '../domain/fields';
import { readPath, type JsonObject } from '../domain/json';
import type { PlanStep, RunRequest, Wire } from '../domain/plan';
import type { Principal } from '../domain/principal';
import type { StepInput, StepResult } from '../domain/result';
import { SUMMARY_WORDS, firstWords } from '../domain/summary';

export interface Material {
  step: PlanStep;
  request: RunRequest;
  principal: Principal;
  /** The results of the steps that this one comes after, by step id. */
  earlier: Map<string, StepResult>;
  /** The names of those that gave none. */
  lacking: string[];
  /** Arguments that the requester gave when asked. */
  supplied: JsonObject;
}

const someOf = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

function asText({ text, data }: StepResult): string {
  return [text, data && JSON.stringify(data)].filter(Boolean).join('\n');
}

function follow(wire: Wire, { request, earlier }: Material): unknown {
  switch (wire.from) {
    case 'value':
      return wire.value;
    case 'input':
      return readPath(request.input, wire.path);
    case 'step':
      return readPath(earlier.get(wire.step)?.data, wire.path) ?? undefined;
    case 'text': {
      const steps = wire.steps.some((id) => earlier.has(id)) ? wire.steps : (wire.otherwise ?? []);
      const results = steps.flatMap((id) => earlier.get(id) ?? []);
      return results.map((result) => result.text || asText(result)).join('\n\n') || undefined;
    }
  }
}

function argumentsOf(capability: Capability, fields: Field[], material: Material): JsonObject {
  const { step, request, principal, earlier, supplied } = material;
  const byName = [
    ...[...earlier.values()].reverse().map(({ data }) => data ?? {}),
    request.input,
    request.carried ?? {},
  ];
  const unwired = fields
    .filter(({ name }) => !Object.hasOwn(step.inputs, name) && !step.asks?.includes(name))
    .map(({ name }) => [name, byName.find((values) => Object.hasOwn(values, name))?.[name]]);
  const wired = Object.entries(step.inputs).map(([name, wire]) => {
    const value = follow(wire, material);
    // One service's id is a number, and the next one's a string.
    const spelt =
      wire.from === 'step' &&
      typeof value === 'number' &&
      fields.some((field) => field.name === name && field.schema.type === 'string');
    return [name, spelt ? String(value) : value];
  });
  const bound = Object.entries(capability.bindings).map(([name, key]) => [name, principal.attributes[key]]);
  const entries = [...unwired, ...wired, ...Object.entries(supplied), ...bound];
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as JsonObject;
}

/** All that a step is told beyond its instruction and its inputs. */
function summaryFor({ lacking, request }: Material): string {
  const notes = lacking.map((name) => `The step “${name}” gave no result.`);
  return firstWords([...notes, request.summary ?? ''].join(' '), SUMMARY_WORDS);
}

/** What a step is sent, and the required arguments that nothing supplies. */
export function inputFor(capability: Capability, material: Material): { input: StepInput; missing: Field[] } {
  const { step, request, earlier } = material;
  const fields = fieldsOf(capability.inputSchema);
  const args = argumentsOf(capability, fields, material);
  const textOf = (parts: string[]): string =>
    [step.instruction, ...parts, summaryFor(material)].filter(Boolean).join('\n\n');
  const given = step.after.length === 0 ? (request.files ?? []) : [];
  if (fields.length > 0 || capability.tool) {
    return {
      input: {
        text: textOf([]),
        data: takenBy(capability, args),
        files: someOf(given),
      },
      missing: fields.filter(
        ({ name, required }) => (required || step.asks?.includes(name)) && !Object.hasOwn(args, name),
      ),
    };
  }
  // With no fields to pick by, only a first step is given the request's structured input.
  const data = step.after.length === 0 ? { ...request.input, ...args } : args;
  return {
    input: {
      text: textOf([...earlier.values()].map(asText)),
      files: someOf([...given, ...[...earlier.values()].flatMap(({ files }) => files ?? [])]),
      data: Object.keys(data).length > 0 ? data : null,
    },
    missing: [],
  };
}
