import type { Caller } from '../access/caller';
import { command } from '../access/command';
import { accessStream } from '../access/records';
import type { JsonObject } from '../domain/json';

/** Records an export before its first byte leaves. Whoever calls this has checked that it is allowed. */
export function noteExport(caller: Caller, data: JsonObject & { what: string }): Promise<void> {
  return command(caller, 'runs.read', async (tx) => ({
    result: undefined,
    event: await tx.record(accessStream(caller.principal.id), { type: 'evidence.exported', data }),
  }));
}

/** What of a filter an event may hold: ids and codes, and not the text that someone typed. */
export function recordable({ source, seed, useCase, capability, ...rest }: JsonObject): JsonObject {
  const typed = Object.entries({ source, seed, useCase, capability }).filter(
    ([, value]) => value !== undefined,
  );
  return { ...rest, ...(typed.length > 0 && { alsoBy: typed.map(([name]) => name) }) };
}

export const today = (): string => new Date().toISOString().slice(0, 10);
