import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020, type ErrorObject, type FuncKeywordDefinition } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { stringify } from 'safe-stable-stringify';
import type { Capability } from './capability';
import type { JsonObject } from './json';
import { fieldsOf } from './fields';
import { patternEngine } from './linear-regexp';
import { meter } from './schema-meter';

/** In one schema. The time to compile grows faster than their number. */
const MOST_VALUES = 10_000;
const MOST_FAULTS = 10;
const TOO_MUCH_WORK = 'the value takes too much work to check against its contract';
/** A schema that cannot finish with one of these would finish with nothing. */
const LEAST_VALUES = [{}, [], '', 0];

/** The faults of a value, or null when finding them is too much work. */
type Validator = (value: unknown) => ErrorObject[] | null;

const validators = new WeakMap<JsonObject, Validator>();

/** Ajv's own compares each object with every other. */
const UNIQUE_ITEMS: FuncKeywordDefinition = {
  keyword: 'uniqueItems',
  type: 'array',
  errors: false,
  error: { message: 'must not have duplicate items' },
  validate: (wanted: unknown, items: unknown[]) =>
    !wanted || new Set(items.map((item) => stringify(item))).size === items.length,
};

/** The plain choices of an `enum` cost nothing to compile, so they are not counted. */
function valuesIn(value: unknown, name = ''): number {
  if (typeof value !== 'object' || value === null) return 1;
  const isEnum = name === 'enum' && Array.isArray(value);
  return Object.entries(value)
    .filter(([, item]) => !isEnum || typeof item === 'object')
    .reduce((sum, [key, item]) => sum + valuesIn(item, key), 1);
}

function compile(schema: JsonObject): Validator {
  if (valuesIn(schema) > MOST_VALUES)
    throw new Error(`it holds more than ${MOST_VALUES.toLocaleString('en-US')} values`);
  // Drafts before 2020-12 write a tuple as a list of `items`.
  const older = typeof schema.$schema === 'string' && /draft-0|2019-09/.test(schema.$schema);
  // An instance for each schema: agents choose their own `$id`s, and those must not collide.
  const ajv = new (older ? Ajv2019 : Ajv2020)({
    strict: false,
    meta: false,
    validateSchema: false,
    logger: false,
    verbose: true,
    // Otherwise a definition is compiled again for each reference to it.
    inlineRefs: false,
    code: { regExp: patternEngine(), optimize: false },
  });
  addFormats(ajv);
  // The library's pattern for this one backtracks.
  ajv.addFormat('url', (text) => /^(?:https?|ftp):\/\/\S+$/i.test(text) && URL.canParse(text));
  ajv.removeKeyword('uniqueItems').addKeyword(UNIQUE_ITEMS);
  const metered = meter(ajv);
  // An asynchronous validator would answer with a promise, which reads as a pass.
  const validate = ajv.compile({ ...schema, $async: false });
  return (value) => {
    try {
      return metered(validate, value) ? [] : (validate.errors ?? []);
    } catch (error) {
      // A reference that leads back to itself overflows the stack, which is a RangeError too.
      if (error instanceof RangeError) return null;
      throw error;
    }
  };
}

function validatorOf(schema: JsonObject): Validator {
  const validator = validators.get(schema) ?? compile(schema);
  validators.set(schema, validator);
  return validator;
}

/** Why a schema cannot serve as a contract, or null when it can. */
export function schemaProblem(schema: JsonObject): string | null {
  try {
    return LEAST_VALUES.every(validatorOf(schema))
      ? null
      : 'its references go round in a circle, or multiply';
  } catch (error) {
    if (error instanceof RangeError) return 'it is too large, or its references go round in a circle';
    return error instanceof Error ? error.message : 'it does not compile';
  }
}

/** How a value breaks its contract, or null when it keeps it. The text names fields, never values. */
export function violationOf(schema: JsonObject | null, value: unknown): string | null {
  if (!schema) return null;
  const faults = validatorOf(schema)(value);
  return faults ? faults.slice(0, MOST_FAULTS).map(describe).join('; ') || null : TOO_MUCH_WORK;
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
