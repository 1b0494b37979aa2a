import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { command } from '../access/command';
import { configurationKeySchema } from '../domain/configuration-key';
import { Refusal } from '../domain/errors';
import type { Principal } from '../domain/principal';
import { can } from '../domain/roles';
import { DEFAULT_USE_CASE, useCaseSchema, type PriorityMode, type UseCase } from '../domain/use-case';
import {
  configurationAt,
  currentRelease,
  saveConfiguration,
  type ConfigurationKind,
  type Configured,
} from './configuration';
import { modeAt } from './mode';
import { rolloutView, type Placement, type Rollout } from './rollout';

export const USE_CASES: ConfigurationKind<UseCase> = {
  name: 'use_case',
  schema: useCaseSchema,
  builtIn: { [DEFAULT_USE_CASE]: useCaseSchema.parse({ name: 'General' }) },
};

export const keyedUseCaseSchema = useCaseSchema.extend({ key: configurationKeySchema });

export function saveUseCase(
  caller: Caller,
  { key, ...body }: z.infer<typeof keyedUseCaseSchema>,
): Promise<{ key: string; version: number }> {
  return command(caller, 'policy.manage', (tx) =>
    saveConfiguration(tx, USE_CASES, { key, body, authorId: caller.principal.id }),
  );
}

export function mayPick(principal: Principal, key: string): boolean {
  return principal.useCaseKeys.includes(key) || can(principal, 'policy.manage');
}

/** The use cases that the caller may pick. */
export async function listUseCases(
  caller: Caller,
): Promise<(UseCase & { key: string; version: number; modeNow: PriorityMode })[]> {
  demand(caller, 'self.manage');
  const all = await configurationAt(caller.platform, USE_CASES, await currentRelease(caller.platform));
  return [...all.values()]
    .filter(({ key }) => mayPick(caller.principal, key))
    .map(({ key, version, body }) => ({ ...body, key, version, modeNow: modeAt(body, Date.now()) }));
}

/** For filters and stop switches: whoever sees every run also sees the name of every use case. */
export async function listUseCaseNames({
  platform,
  principal,
}: Caller): Promise<{ key: string; name: string }[]> {
  demand({ platform, principal }, 'runs.read');
  const all = await configurationAt(platform, USE_CASES, await currentRelease(platform));
  return [...all.values()]
    .filter(({ key }) => can(principal, 'runs.read_all') || mayPick(principal, key))
    .map(({ key, body }) => ({ key, name: body.name }));
}

/** The use case for a new run, and the release that the run is pinned to. That is the live one, unless `placed`. */
export async function pickUseCase(
  { platform, principal }: Caller,
  asked: string | undefined,
  placed?: (rollout: Rollout, key: string) => Placement,
): Promise<Configured<UseCase> & Placement> {
  const key = asked ?? principal.useCaseKeys[0] ?? DEFAULT_USE_CASE;
  const rollout = await rolloutView(platform);
  const { release, canaryId } = placed?.(rollout, key) ?? { release: rollout.live };
  const useCase = (await configurationAt(platform, USE_CASES, release)).get(key);
  if (useCase && mayPick(principal, key)) return { release, canaryId, ...useCase };
  const gathered = (await configurationAt(platform, USE_CASES, await currentRelease(platform))).has(key);
  throw new Refusal(
    'invalid',
    gathered && mayPick(principal, key)
      ? `“${key}” is part of a candidate release that is not live yet.`
      : `“${key}” is not a use case that you may use.`,
  );
}
