import { _, type Ajv2020 } from 'ajv/dist/2020.js';

/** Steps that any value may take, and further ones for each of its parts. Real contracts take a few for each. */
const FREE_STEPS = 50_000;
const STEPS_A_PART = 1000;
/** One step may read a long text, so there is a clock as well. It is read too seldom for a small value to meet it. */
const MOST_MS = 1000;
const STEPS_BETWEEN_CLOCKS = 64;

/** Runs a validator of the metered instance on a value. Throws a RangeError when that is too much work. */
export type Metered = <T>(validate: (value: unknown) => T, value: unknown) => T;

function partsOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce<number>((sum, item) => sum + partsOf(item), 1);
}

/**
 * A few lines of `$ref` and `anyOf` can ask for a billion checks of one number, and Ajv cannot be interrupted. So
 * the code that it writes for each keyword first counts a step.
 */
export function meter(ajv: Pick<Ajv2020, 'RULES'>): Metered {
  let [steps, deadline] = [0, 0];
  let allowed: number | undefined;
  let checked: unknown;

  function step(): void {
    if (++steps % STEPS_BETWEEN_CLOCKS !== 0) return;
    deadline ||= performance.now() + MOST_MS;
    const tooMany = steps > FREE_STEPS && steps > (allowed ??= FREE_STEPS + STEPS_A_PART * partsOf(checked));
    if (tooMany || performance.now() > deadline) throw new RangeError('It is too much work.');
  }

  for (const { definition } of [...ajv.RULES.rules, ajv.RULES.post].flatMap((group) => group.rules)) {
    if (!('code' in definition)) continue;
    const { code } = definition;
    definition.code = (context, type) => {
      context.gen.code(_`${context.gen.scopeValue('func', { ref: step })}()`);
      code.call(definition, context, type);
    };
  }

  return (validate, value) => {
    [steps, deadline, allowed, checked] = [0, 0, undefined, value];
    try {
      return validate(value);
    } finally {
      checked = undefined;
    }
  };
}
