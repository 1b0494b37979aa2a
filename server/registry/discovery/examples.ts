import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { registryView } from '../view';
import { usableIn } from './usable';

const SHOWN = 6;
const MAX_LENGTH = 160;

export const exampleSchema = z.object({ text: z.string(), agentName: z.string(), skillName: z.string() });

/** Requests from the cards that the caller may use, safest first, with no agent or family twice. */
export async function cardExamples(caller: Caller): Promise<z.infer<typeof exampleSchema>[]> {
  demand(caller, 'agents.read');
  const skills = [...usableIn(await registryView(caller.platform), caller.principal, false).values()];
  const examples: z.infer<typeof exampleSchema>[] = [];
  const taken = new Set<string>();
  for (const { examples: texts, family, agentId, agentName, name } of skills.sort(
    (a, b) => a.tier - b.tier,
  )) {
    // A card's examples may be JSON arguments, which nobody would type as a request.
    const text = texts.find((example) => example.length <= MAX_LENGTH && /^[^[{]/.test(example.trim()));
    if (!text || [family, agentId, text].some((key) => taken.has(key))) continue;
    for (const key of [family, agentId, text]) taken.add(key);
    if (examples.push({ text, agentName, skillName: name }) === SHOWN) break;
  }
  return examples;
}
