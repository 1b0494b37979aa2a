import { z } from 'zod';
import { jsonObjectSchema } from '../../domain/json';
import { sourceSchema, stepInputSchema, stepResultSchema } from '../../domain/result';
import { listOf } from '../../domain/words';
import { basisSchema } from '../../review/snapshot';
import { commentSchema, wordsSchema } from '../../review/thread';
import { VOTED, inWords } from './narrate';
import type { Directory, Recorded } from './record';

/** What a reviewer had before them when they voted. */
const shownSchema = z.object({
  requestText: z.string(),
  why: z.string(),
  call: z.object({ input: stepInputSchema, basis: z.array(basisSchema) }).nullable(),
  related: z.array(
    z.object({ skillName: z.string(), status: z.string(), at: z.string(), duplicate: z.boolean() }),
  ),
  thread: z.array(commentSchema),
});

export const actionSchema = z.object({
  stepId: z.string(),
  name: z.string(),
  agentName: z.string(),
  version: z.string(),
  /** The digest of the contract that was live. */
  contract: z.string().nullable(),
  tier: z.int(),
  at: z.string(),
  /** On whose authority it was sent, or why it was not. */
  authority: z.string(),
  sent: z.boolean(),
  outcome: z.string(),
  sources: z.array(sourceSchema),
  inputSchema: jsonObjectSchema.nullable(),
  // Content is null from here on when it is withheld or erased.
  input: stepInputSchema.nullable(),
  /** What the agent proposed, when a reviewer edited it. */
  proposed: stepInputSchema.nullable(),
  result: stepResultSchema.nullable(),
  votes: z.array(
    z.object({
      who: z.string(),
      roles: z.array(z.string()),
      did: z.string(),
      at: z.string(),
      tookMs: z.number().nullable(),
      note: z.string().nullable(),
      shown: shownSchema.nullable(),
    }),
  ),
});
export type Action = z.infer<typeof actionSchema>;

const OUTCOMES: Record<string, string> = {
  succeeded: 'Done',
  happened: 'Done, as a person confirmed',
  did_not_happen: 'Not done, as a person confirmed',
  failed: 'Failed',
  unknown: 'Not known',
  input_required: 'The agent asked a question',
};

function authorityOf(
  sent: Recorded | undefined,
  review: Recorded | undefined,
  { person }: Directory,
): string {
  if (sent?.facts.clearedBy) return `Cleared by the rule “${sent.facts.clearedBy}”`;
  if (!review) return sent ? 'No approval was needed' : 'No decision was made';
  const { outcome, edited, code, approverIds = [review.actor.id] } = review.facts;
  const verb = outcome === 'rejected' ? 'Rejected' : edited ? 'Edited and approved' : 'Approved';
  return `${verb} by ${listOf(approverIds.map(person))}${code ? ` (${inWords(code)})` : ''}`;
}

const opens = ({ type }: Recorded): boolean => type === 'step.proposed' || type === 'call.sent';

/** Splits a step's events wherever a new input is proposed or sent. Retries and an approval stay with theirs. */
function episodesOf(events: Recorded[]): Recorded[][] {
  const episodes: Recorded[][] = [];
  const current = new Map<string, Recorded[]>();
  for (const event of events) {
    const { stepId, key, reviewId } = event.facts;
    if (!stepId || !event.stream.startsWith('run:')) continue;
    const carriesOn =
      event.type === 'call.sent' &&
      current.get(stepId)?.some(({ facts }) => (reviewId ? facts.reviewId === reviewId : facts.key === key));
    // After a restore, a step can be in doubt with no proposal or call on record.
    if ((opens(event) && !carriesOn) || (event.type === 'step.in_doubt' && !current.has(stepId))) {
      const episode: Recorded[] = [];
      episodes.push(episode);
      current.set(stepId, episode);
    }
    current.get(stepId)?.push(event);
  }
  return episodes;
}

/**
 * The sources of every result that these events follow from. A decision leads to those that its reviewer was
 * shown, which for a tool's run were read in the run that asked for it.
 */
function sourcesBehind(from: Recorded[], events: Recorded[]): Action['sources'] {
  const reached = new Set(from);
  for (const { parents } of reached) {
    for (const { stream, seq } of parents) {
      const parent = events.find((other) => other.seq === seq && other.stream === stream);
      if (parent) reached.add(parent);
    }
  }
  return [...new Map([...reached].flatMap(({ sources }) => sources).map((one) => [one.id, one])).values()];
}

/** Each call of a run that changes something or was put to a person, with all that an auditor asks of it. */
export function actionsOf(events: Recorded[], directory: Directory, content: Map<string, unknown>): Action[] {
  const read = <T>(event: Recorded | undefined, name: string, schema: z.ZodType<T>): T | null =>
    schema.safeParse(content.get(event?.payloads[name]?.id ?? '')).data ?? null;

  return episodesOf(events).flatMap((episode) => {
    const [first] = episode;
    if (!first || (first.type === 'call.sent' && first.facts.tier === 1)) return [];
    const last = (type: string): Recorded | undefined => episode.findLast((event) => event.type === type);
    const [sent, returned] = [last('call.sent'), last('call.returned')];
    const reviews = episode.filter(({ type }) => type === 'step.reviewed');
    const decision = reviews.find(({ facts }) => ['approved', 'rejected'].includes(facts.outcome ?? ''));
    const finding = reviews.find((review) => review !== decision);
    const lostCall = !sent && last('step.in_doubt') && finding?.facts.outcome !== 'did_not_happen';
    const { stepId = '', tier = 3, version, contract = null } = (sent ?? first).facts;
    const capability = directory.skill(sent ?? first);
    const voted = events.filter(
      ({ type, stream }) =>
        type === 'review.voted' && reviews.some(({ facts }) => stream === `review:${facts.reviewId}`),
    );
    return {
      stepId,
      tier,
      contract,
      at: (sent ?? first).at,
      name: capability?.name ?? stepId,
      agentName: capability?.agentName ?? 'An agent',
      version: version ?? capability?.version ?? '',
      sent: Boolean(sent ?? lostCall),
      authority:
        lostCall && !decision
          ? 'Not on record: a restore lost that time'
          : authorityOf(sent, decision, directory),
      outcome:
        sent || lostCall
          ? (OUTCOMES[(finding ?? returned)?.facts.outcome ?? ''] ?? (sent ? 'Under way' : 'Not known'))
          : 'Not sent',
      sources: sourcesBehind([first, ...reviews], events),
      inputSchema: capability?.inputSchema ?? null,
      input: read(sent ?? first, 'input', stepInputSchema),
      proposed: decision?.facts.edited ? read(first, 'input', stepInputSchema) : null,
      result: read(returned, 'result', stepResultSchema),
      votes: voted.map((vote) => ({
        who: directory.person(vote.actor.id),
        roles: vote.actor.roles,
        did: VOTED[vote.facts.action ?? ''] ?? 'voted',
        at: vote.at,
        tookMs: vote.facts.tookMs ?? null,
        note: read(vote, 'note', wordsSchema)?.text ?? null,
        shown: read(vote, 'shown', shownSchema),
      })),
    };
  });
}
