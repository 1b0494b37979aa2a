import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { noteContentRead } from '../../access/records';
import { limitsSchema } from '../../domain/envelope';
import { eventBodySchema } from '../../domain/event';
import { groupBy } from '../../domain/group-by';
import { readPayloads } from '../../evidence/payloads';
import { registryView } from '../../registry/view';
import { findRun, withheldFrom } from '../read/find';
import { withFacts, type RunEvent } from './facts';
import { withModelCallsInPlace } from './model-calls';
import { withRepeatsMarked } from './repeats';
import { EXPLAINED_TYPES, namesOf, sentenceOf } from './sentences';
import { stepStorySchema, storyOf } from './steps';

/** The step itself shows the whole of a failure's detail. */
const LONGEST_NOTE = 300;

export const explanationSchema = z.object({
  requesterName: z.string(),
  teamName: z.string(),
  limits: limitsSchema,
  log: z.array(
    z.object({
      id: z.string(),
      at: z.string(),
      type: z.string(),
      stepId: z.string().nullable(),
      text: z.string(),
      /** The run that this line says was started. */
      childId: z.string().optional(),
    }),
  ),
  steps: z.array(stepStorySchema),
});

/** The explain log and each step's story. Both are views of the run's events. */
export async function explainRun(caller: Caller, id: string): Promise<z.infer<typeof explanationSchema>> {
  const { platform, principal } = caller;
  const { db, keys, pool } = platform;
  const run = await findRun(caller, id);
  const { envelope, steps } = run.state;
  // Not through Prisma, which copies each body several times: a long run has ten thousand.
  const { rows } = await pool.query<{ body: unknown }>(
    'SELECT body FROM "Event" WHERE "runId" = $1 AND type = ANY($2) ORDER BY stream DESC, seq',
    [id, EXPLAINED_TYPES],
  );
  const events = withRepeatsMarked(
    withModelCallsInPlace(rows.map(({ body }) => withFacts(eventBodySchema.parse(body)))),
  );

  const shown = (await withheldFrom(db, principal, run))
    ? []
    : events.filter(({ type, data }) => data.stepId || type === 'plan.passed_over');
  if (shown.length > 0) await noteContentRead(caller, [run]);
  const content = await readPayloads(
    db,
    keys,
    shown.flatMap(({ payloads }) => Object.values(payloads).map((ref) => ref.id)),
  );
  const people = await principalNames(
    db,
    events.flatMap(({ actor, data }) => [actor.id, ...(data.approverIds ?? [])]),
  );
  const team = await db.team.findUniqueOrThrow({ where: { id: run.teamId } });
  const registry = await registryView(platform);
  const names = namesOf(people, steps, registry);
  const eventsOf = groupBy(events, ({ type, data }) => (type === 'plan.revised' ? undefined : data.stepId));
  const noteOf = ({ type, payloads }: RunEvent): string => {
    const refusal = type === 'plan.passed_over' && content.get(payloads.detail?.id ?? '');
    if (typeof refusal === 'string') return ` ${refusal}`;
    const said =
      type === 'call.progressed' ? payloads.note : type === 'step.failed' ? payloads.detail : undefined;
    const note = content.get(said?.id ?? '');
    if (typeof note !== 'string') return '';
    return ` “${note.length > LONGEST_NOTE ? `${note.slice(0, LONGEST_NOTE)}…` : note}”`;
  };
  return {
    requesterName: names.person(run.principalId),
    teamName: team.name,
    limits: envelope,
    log: events.map((event) => ({
      id: `${event.stream}/${event.seq}`,
      at: event.at,
      type: event.type,
      stepId: event.data.stepId ?? null,
      childId: event.data.childId,
      text: sentenceOf(event, names) + noteOf(event),
    })),
    steps: steps.map((step) => storyOf(step, eventsOf.get(step.id) ?? [], registry, content)),
  };
}
