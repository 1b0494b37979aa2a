import type { Caller } from '../../access/caller';
import { orderFault } from '../../domain/order';
import type { UseCase } from '../../domain/use-case';
import type { Problem } from '../../domain/yaml-file';
import { judgeWorkflow } from '../../planning/workflows/check';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import type { Given, Wanted } from './read-files';

/** What the workflow editor would say of each workflow, under the use cases as the files have them. */
export async function checkWorkflows(caller: Caller, wanted: Wanted): Promise<Map<Given, Problem[]>> {
  const { platform } = caller;
  const useCases = new Map<string, { body: UseCase }>(
    await configurationAt(platform, USE_CASES, await currentRelease(platform)),
  );
  for (const { key, item } of wanted.useCases ?? []) useCases.set(key, { body: item });

  const found = new Map<Given, Problem[]>();
  for (const given of wanted.workflows ?? []) {
    const disorder = orderFault(given.item.steps);
    const line = disorder && given.lineOf(['steps', disorder.place, disorder.field]);
    found.set(
      given,
      line
        ? [{ line, message: disorder.message, severity: 'error' }]
        : (await judgeWorkflow(caller, given.item, given, useCases)).problems,
    );
  }
  return found;
}
