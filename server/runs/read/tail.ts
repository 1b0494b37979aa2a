import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { maySeeRun } from '../../access/visibility';
import { eventBodySchema } from '../../domain/event';
import { registryView } from '../../registry/view';
import { withFacts } from '../explain/facts';
import { withRepeatsMarked } from '../explain/repeats';
import { EXPLAINED_TYPES, namesOf, sentenceOf } from '../explain/sentences';
import { runStateSchema } from '../machine/state';

/** The newest events are looked through this far for ones that the caller may see. */
const WINDOW = 2000;
const SHOWN = 100;

export const tailEntrySchema = z.object({
  id: z.string(),
  at: z.string(),
  type: z.string(),
  runId: z.string(),
  text: z.string(),
});

/** The latest events across runs, the newest first. It is a window, not a cursor, so nothing can be skipped by it. */
export async function tailRuns(caller: Caller): Promise<z.infer<typeof tailEntrySchema>[]> {
  demand(caller, 'runs.read');
  const { db } = caller.platform;
  const recent = await db.event.findMany({
    orderBy: { id: 'desc' },
    take: WINDOW,
    select: { id: true, runId: true, type: true },
  });
  const explained = recent.filter(({ type }) => EXPLAINED_TYPES.includes(type));
  const ids = [...new Set(explained.flatMap(({ runId }) => runId ?? []))];
  const owners = await db.run.findMany({
    where: { id: { in: ids }, retiredAt: null },
    select: { id: true, teamId: true, principalId: true },
  });
  const seen = new Set(owners.filter((run) => maySeeRun(caller.principal, run)).map(({ id }) => id));
  const shown = explained.filter(({ runId }) => seen.has(runId ?? '')).slice(0, SHOWN);

  const rows = await db.event.findMany({
    where: { id: { in: shown.map(({ id }) => id) } },
    orderBy: { id: 'asc' },
    select: { body: true },
  });
  const runs = await db.run.findMany({
    where: { id: { in: shown.flatMap(({ runId }) => runId ?? []) } },
    select: { id: true, state: true },
  });
  const stepsOf = new Map(runs.map(({ id, state }) => [id, runStateSchema.parse(state).steps]));
  const events = withRepeatsMarked(
    rows.map(({ body }) => withFacts(eventBodySchema.parse(body))),
  ).toReversed();
  const people = await principalNames(
    db,
    events.flatMap(({ actor, data }) => [actor.id, ...(data.approverIds ?? [])]),
  );
  const registry = await registryView(caller.platform);
  return events.map((event) => {
    const { stream, seq, at, type, runId } = event;
    const steps = stepsOf.get(runId ?? '') ?? [];
    return {
      id: `${stream}/${seq}`,
      at,
      type,
      runId: runId ?? '',
      text: sentenceOf(event, namesOf(people, steps, registry)),
    };
  });
}
