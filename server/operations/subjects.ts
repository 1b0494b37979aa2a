import type { SubjectKind } from '../domain/alert-rule';
import { currentRoutes } from '../models/routes';
import type { Platform } from '../platform/platform';
import { configurationAt, currentRelease } from '../policy/configuration';
import { USE_CASES } from '../policy/use-cases';
import { registryView } from '../registry/view';
import { currentQueues } from '../review/queues/configuration';

export type Names = Map<string, string>;

/** By id, the name of everything of one kind that a switch, a rule or a limit can be aimed at. */
export async function namesOf(
  platform: Platform,
  kind: SubjectKind | 'capability',
  notBefore?: number,
): Promise<Names> {
  // It renews the view that the reads below share.
  await currentRelease(platform, notBefore);
  if (kind === 'route') return new Map([...(await currentRoutes(platform)).keys()].map((key) => [key, key]));
  if (kind === 'use_case' || kind === 'queue') {
    const configured =
      kind === 'queue'
        ? await currentQueues(platform)
        : await configurationAt(platform, USE_CASES, await currentRelease(platform));
    return new Map([...configured.values()].map(({ key, body }) => [key, body.name]));
  }
  const all = [...(await registryView(platform, notBefore)).byId.values()];
  if (kind === 'agent')
    return new Map(
      all.map(({ agentId, agentName, tool }) => [agentId, tool ? `${agentName} (tool server)` : agentName]),
    );
  return new Map(
    kind === 'tool'
      ? all.filter(({ tool }) => tool).map(({ family, key }) => [family, key])
      : all
          .filter(({ tool }) => !tool)
          .map(({ id, agentName, version, name }) => [id, `${agentName} ${version}: ${name}`]),
  );
}
