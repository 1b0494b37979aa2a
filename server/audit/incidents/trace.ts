import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { notFound } from '../../domain/errors';
import { countOf } from '../../domain/words';
import { eventId, inWords, narrate } from '../story/narrate';
import { directoryOf, readRecord, type Directory, type Recorded } from '../story/record';
import { withLineage } from './lineage';

const kindSchema = z.enum([
  'request',
  'plan',
  'source',
  'handoff',
  'proposal',
  'policy',
  'approval',
  'call',
  'effect',
]);

const nodeSchema = z.object({
  id: z.string(),
  kind: kindSchema,
  title: z.string(),
  text: z.string(),
  at: z.string().nullable(),
  /** The nodes that this one follows from. */
  after: z.array(z.string()),
  sourceId: z.string().optional(),
  versionId: z.string().optional(),
  /** Set where the walk has led into another run. */
  runId: z.string().optional(),
});
type Node = z.infer<typeof nodeSchema>;

export const traceQuerySchema = z.object({ id: z.uuid(), stepId: z.string().max(200).optional() });

export const traceSchema = z.object({
  /** The steps that one can walk back from. */
  effects: z.array(z.object({ stepId: z.string(), name: z.string(), tier: z.int() })),
  stepId: z.string().nullable(),
  nodes: z.array(nodeSchema),
});

const KINDS: Record<string, Node['kind']> = {
  'run.created': 'request',
  'plan.made': 'plan',
  'plan.revised': 'plan',
  'call.returned': 'handoff',
  'step.kept': 'handoff',
  'step.proposed': 'proposal',
  'step.reviewed': 'approval',
  'call.sent': 'call',
  'tool.called': 'handoff',
};

/** The gate's verdict is part of the event that it led to. On the graph it is a step of its own. */
function policyOf(event: Recorded): Pick<Node, 'title' | 'text'> | null {
  const { tier, rule, clearedBy, reviewId } = event.facts;
  const release = `Release ${event.release ?? 0} was live.`;
  if (event.type === 'step.proposed') {
    const why = event.data.widening
      ? 'It was over a limit of the run'
      : rule
        ? `The rule “${rule}” applied`
        : `It is a tier ${tier} action`;
    return { title: 'Needs a person', text: `${why}, so the gate held it. ${release}` };
  }
  if (event.type !== 'call.sent' || reviewId) return null;
  if (clearedBy)
    return {
      title: `Cleared by “${clearedBy}”`,
      text: `That eligibility rule let it go without a person. ${release}`,
    };
  return {
    title: 'Allowed',
    text: `A tier ${tier} call within the run’s limits, and no rule asked for a person. ${release}`,
  };
}

function titleOf(event: Recorded, { person, ...directory }: Directory): string {
  const { type, actor, facts } = event;
  const skill = directory.skill(event)?.name ?? facts.stepId ?? '';
  if (type === 'run.created') return `Asked by ${actor.kind === 'agent' ? 'an agent' : person(actor.id)}`;
  if (type === 'step.reviewed')
    return `${person(actor.id)}: ${facts.edited ? 'edited and approved' : inWords(facts.outcome)}`;
  return facts.steps ? countOf(facts.steps.length, 'step') : skill;
}

/** What an agent read through the tool gateway lies behind its answer, and behind any run that it then starts. */
function toolCallsBehind({ type, at, parents: [sent] }: Recorded, events: Recorded[]): Recorded[] {
  if (!sent || (type !== 'call.returned' && type !== 'run.created')) return [];
  return events.filter(
    (other) =>
      other.type === 'tool.called' &&
      other.at <= at &&
      other.parents.some((parent) => eventId(parent) === eventId(sent)),
  );
}

/** Follows the events' causal parents from one of them. Events that only pass a cause on are walked through. */
function walkBack(effect: Recorded, events: Recorded[], directory: Directory): Node[] {
  const byId = new Map(events.map((event) => [eventId(event), event]));
  // Step ids are a run's own, so each run is told by itself.
  const told = [...new Set(events.map(({ runId }) => runId))].flatMap((runId) =>
    narrate(
      events.filter((event) => event.runId === runId),
      directory,
    ),
  );
  const said = new Map(told.map(({ id, text }) => [id, text]));
  const begun = new Set(
    events.flatMap(({ type, parents }) => (type === 'run.created' ? parents.map(eventId) : [])),
  );
  const nodes = new Map<string, Node>();
  const walked = new Map<Recorded, string[]>();

  function add(node: Node): string[] {
    nodes.set(node.id, node);
    return [node.id];
  }
  function nodesOf(event: Recorded): string[] {
    const id = eventId(event);
    const { at, facts } = event;
    const causes = [
      ...new Set(
        [
          ...event.parents.map((parent) => byId.get(eventId(parent))),
          ...toolCallsBehind(event, events),
        ].flatMap(visit),
      ),
    ];
    const kind = event === effect && event.type === 'call.returned' ? 'effect' : KINDS[event.type];
    const runId = event.runId === effect.runId ? undefined : (event.runId ?? undefined);
    // How an earlier read was sent adds nothing to what it handed on, unless its agent started a run.
    const earlier = (runId !== undefined || facts.stepId !== effect.facts.stepId) && !begun.has(id);
    if (!kind || (kind === 'call' && facts.tier === 1 && earlier)) return causes;

    const versionId = directory.registry.byId.get(facts.capabilityId ?? '')?.versionId;
    const node = {
      id,
      kind,
      at,
      versionId,
      runId,
      title: titleOf(event, directory),
      text: said.get(id) ?? '',
    };
    const policy = policyOf(event);
    const judged = (after: string[]): string[] =>
      policy ? add({ ...policy, id: `${id}/policy`, kind: 'policy', at, runId, after }) : after;
    if (kind === 'proposal') return judged(add({ ...node, after: causes }));
    const sources = event.sources.flatMap(({ id: sourceId, date }) =>
      add({
        id: `source ${sourceId}`,
        kind: 'source',
        title: sourceId,
        text: date ? `In effect from ${date}.` : 'Undated.',
        at: null,
        after: [],
        sourceId,
      }),
    );
    return add({ ...node, after: [...judged(causes), ...sources] });
  }
  function visit(event: Recorded | undefined): string[] {
    if (event && !walked.has(event)) walked.set(event, nodesOf(event));
    return (event && walked.get(event)) ?? [];
  }
  visit(effect);
  return [...nodes.values()];
}

/** From one step's effect back to the request. By default, from the last step of the highest tier. */
export async function traceRun(
  caller: Caller,
  { id, stepId }: z.infer<typeof traceQuerySchema>,
): Promise<z.infer<typeof traceSchema>> {
  demand(caller, 'evidence.export');
  const { run, events } = await readRecord(caller, id);
  const reached = new Map(
    events.flatMap((event) =>
      event.facts.stepId && KINDS[event.type] ? [[event.facts.stepId, event] as const] : [],
    ),
  );
  const effects = run.state.steps
    .filter((step) => reached.has(step.id))
    .map((step) => ({ stepId: step.id, name: step.name, tier: step.tier }));
  const chosen = stepId ?? effects.toSorted((a, b) => a.tier - b.tier).at(-1)?.stepId ?? null;
  const effect = reached.get(chosen ?? '');
  if (stepId && !effect) throw notFound('step with an effect');
  const all = await withLineage(caller, run.id, events);
  return {
    effects,
    stepId: chosen,
    nodes: effect ? walkBack(effect, all, await directoryOf(caller.platform, all)) : [],
  };
}
