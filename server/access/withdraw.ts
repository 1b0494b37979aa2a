import { setTimeout as sleep } from 'node:timers/promises';
import type { Principal } from '../domain/principal';
import type { Permission } from '../domain/roles';
import { MAX_AGE_MS } from '../platform/view';
import type { Caller } from './caller';
import { command, type CommandTx, type Recorded } from './command';

/**
 * A command that may take access away. The gateways keep their callers in views, and a hint to another process can
 * be late, so the answer waits until every such view has aged out. Once it is given, no process lets the caller in.
 */
export async function withdrawing<T>(
  caller: Caller,
  permission: Permission,
  body: (tx: CommandTx) => Promise<{ result: T; event: Recorded }>,
): Promise<T> {
  const result = await command(caller, permission, (tx) => {
    tx.hint('policy');
    return body(tx);
  });
  if (!caller.within && !caller.platform.bus.isAlone()) await sleep(MAX_AGE_MS);
  return result;
}

/** Whether a principal now lacks a role, a grant or a team that it had. */
export function hasLost(before: Principal, now: Principal): boolean {
  const held = ({ roles, grants, teamIds }: Principal): string[] => [...roles, ...grants, ...teamIds];
  return held(before).some((one) => !held(now).includes(one));
}
