import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { Refusal, notFound } from '../../domain/errors';
import { reviewRulesSchema, type ReviewRules } from '../../domain/review-rules';
import { lockName } from '../../platform/transaction';
import {
  configurationAt,
  currentRelease,
  latestRelease,
  readConfiguration,
  saveConfiguration,
} from '../../policy/configuration';
import { configurationKeySchema } from '../../domain/configuration-key';
import { USE_CASES, listUseCases } from '../../policy/use-cases';
import { readQueues } from '../queues/configuration';
import { DEFAULT_RULES, REVIEW_RULES } from './configuration';
import { expressionProblem } from './expression';

export const keyedRulesSchema = z.object({ useCaseKey: configurationKeySchema, rules: reviewRulesSchema });
export const listedRulesSchema = keyedRulesSchema.extend({ useCaseName: z.string(), version: z.int() });

export function demandReadable({ routing, eligibility }: ReviewRules): void {
  const names = new Set<string>();
  for (const { name, when } of [...routing, ...eligibility]) {
    // The evidence names the rule that acted, so a name must mean one rule.
    if (names.has(name)) throw new Refusal('invalid', `Two rules are called “${name}”.`);
    names.add(name);
    const problem = expressionProblem(when);
    if (problem) throw new Refusal('invalid', `The rule “${name}” is not valid: ${problem}`);
  }
}

/** The review rules of each use case that the caller may pick. */
export async function listRules(caller: Caller): Promise<z.infer<typeof listedRulesSchema>[]> {
  demand(caller, 'queues.manage');
  const saved = await configurationAt(caller.platform, REVIEW_RULES, await currentRelease(caller.platform));
  return (await listUseCases(caller)).map(({ key, name }) => ({
    useCaseKey: key,
    useCaseName: name,
    version: saved.get(key)?.version ?? 0,
    rules: saved.get(key)?.body ?? DEFAULT_RULES,
  }));
}

/** Only an admin saves rules, because they can clear a tier 3 action. Runs under way keep their release's. */
export function saveRules(
  caller: Caller,
  { useCaseKey, rules }: z.infer<typeof keyedRulesSchema>,
): Promise<{ key: string; version: number }> {
  return command(caller, 'policy.manage', async (tx) => {
    demandReadable(rules);
    await lockName(tx, 'release');
    if (!(await readConfiguration(tx.db, USE_CASES, await latestRelease(tx.db))).has(useCaseKey))
      throw notFound('use case');
    const queues = await readQueues(tx.db);
    const missing = [rules.defaultQueue, ...rules.routing.map((rule) => rule.queue)].find(
      (key) => !queues.has(key),
    );
    if (missing !== undefined) throw new Refusal('invalid', `There is no queue with the key “${missing}”.`);
    return saveConfiguration(tx, REVIEW_RULES, {
      key: useCaseKey,
      body: rules,
      authorId: caller.principal.id,
    });
  });
}
