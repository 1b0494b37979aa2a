import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import type { Capability } from './capability';
import type { JsonObject } from './json';
import { fieldsOf } from './fields';
import { linearRegExp } from './linear-regexp';

const validators = new WeakMap<JsonObject, ValidateFunction>();

function validatorOf(schema: JsonObject): ValidateFunction {
  let validate = validators.get(schema);
  if (!validate) {
    // Drafts before 2020-12 write a tuple as a list of `items`.
    const older = typeof schema.$schema === 'string' && /draft-0|2019-09/.test(schema.$schema);
    // An instance for each schema: agents choose their own `$id`s, and those must not collide.
    const ajv = new (older ? Ajv2019 : Ajv2020)({
      strict: false,
      meta: false,
      validateSchema: false,
      logger: false,
      verbose: true,
      code: { regExp: linearRegExp },
    });
    addFormats(ajv);
    // An asynchronous validator would answer with a promise, which reads as a pass.
    validate = ajv.compile({ ...schema, $async: false });
    validators.set(schema, validate);
  }
  return validate;
}

/** Why a schema cannot serve as a contract, or null when it can. */
export function schemaProblem(schema: JsonObject): string | null {
  try {
    validatorOf(schema);
    return null;
  } catch (error) {
    return error instanceof Error ? error.message : 'it does not compile';
  }
}

/** How a value breaks its contract, or null when it keeps it. The text names fields, never values. */
export function violationOf(schema: JsonObject | null, value: unknown): string | null {
  if (!schema) return null;
  const validate = validatorOf(schema);
  return validate(value) ? null : (validate.errors ?? []).map(describe).join('; ');
}

function describe({ instancePath, message, keyword, parentSchema }: ErrorObject): string {
  const field = instancePath.slice(1).replaceAll('/', '.') || 'the value';
  // An example says what a pattern means to someone who cannot read one.
  const example: unknown =
    keyword === 'pattern' && Array.isArray(parentSchema?.examples) && parentSchema.examples[0];
  return typeof example === 'string'
    ? `${field} must look like ${example}`
    : `${field} ${message ?? 'is not valid'}`;
}

/** Drops what the contract does not name, so that a handoff carries only what the step needs. */
export function onlyContractFields(schema: JsonObject | null, values: JsonObject): JsonObject {
  const names = fieldsOf(schema).map((field) => field.name);
  if (names.length === 0) return values;
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}

/** A tool that says it takes more arguments than it names would act on half a request without them. */
export const takesMore = ({ tool, inputSchema }: Capability): boolean =>
  Boolean(tool && (inputSchema?.additionalProperties || inputSchema?.patternProperties));

export const takenBy = (capability: Capability, values: JsonObject): JsonObject =>
  takesMore(capability) ? values : onlyContractFields(capability.inputSchema, values);
