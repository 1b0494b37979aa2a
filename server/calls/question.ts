import type { Reply } from '../a2a/wire';
import type { Capability } from '../domain/capability';
import { fieldsOf, type Field } from '../domain/fields';
import type { Question } from '../domain/result';
import { listOf } from '../domain/words';

export function questionFor(capability: Capability, missing: Field[]): Question {
  const labels = listOf(missing.map(({ label }) => label));
  return {
    text: `To go on with “${capability.name}”, please fill in: ${labels}.`,
    schema: {
      type: 'object',
      $defs: capability.inputSchema?.$defs,
      properties: Object.fromEntries(missing.map(({ name, schema }) => [name, schema])),
      required: missing.map(({ name }) => name),
    },
  };
}

/** An agent that names the fields it lacks gets them as a form. Any other question is answered in words. */
export function questionOfAgent(
  capability: Capability | undefined,
  { state, text, report }: Reply,
): Question {
  if (state === 'auth_required') {
    const advice =
      'The agent needs you to sign in with it. Do that with the agent itself, then reply here. Never type a password here.';
    return { text: [advice, text].filter(Boolean).join('\n\n'), schema: null };
  }
  const missing = fieldsOf(capability?.inputSchema ?? null).filter(({ name }) =>
    report.missingInputs?.includes(name),
  );
  if (!capability || missing.length === 0)
    return { text: text || 'The agent needs more information.', schema: null };
  const question = questionFor(capability, missing);
  return { ...question, text: text || question.text };
}
