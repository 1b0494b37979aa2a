import { v5 as uuidv5 } from 'uuid';
import { z } from 'zod';
import type { BuiltinTool, ToolContext } from '../../domain/builtin-tool';
import { DAY_MS } from '../../domain/durations';
import { Refusal } from '../../domain/errors';
import { actorOf } from '../../domain/event';
import { plainText } from '../../domain/json';
import { NOT_VALID, dayOf, standingOf, type memoryPolicySchema } from '../../domain/knowledge';
import { appendIn } from '../../evidence/append';
import { storePayload } from '../../evidence/payloads';
import { stopOn } from '../../domain/stop-switch';
import type { Platform } from '../../platform/platform';
import { activeStops } from '../../policy/stop-switches';
import { lockName, transaction } from '../../platform/transaction';
import { configurationAt } from '../../policy/configuration';
import { liveRelease } from '../../policy/rollout';
import { USE_CASES } from '../../policy/use-cases';
import { createTextIndex } from '../../search/text-index';
import {
  MEMORY_SCOPE,
  memoryStream,
  memoryTextSchema,
  ownSubjects,
  resolveSubject,
  subjectSchema,
  wordsOf,
} from './item';

const MOST_OF_ONE_SUBJECT = 200;

const subject = subjectSchema
  .meta({
    title: 'Subject',
    description:
      'Whom it is about: an e-mail address or an id such as a customer number. The requester by default.',
  })
  .optional();

const rememberSchema = z.strictObject({
  subject,
  text: memoryTextSchema.meta({ title: 'Text', description: 'One fact, in a sentence or two.' }),
  source: plainText(200)
    .min(1)
    .meta({
      title: 'Source',
      description: 'The id of the document or record that it is taken from. The request by default.',
    })
    .optional(),
  days: z
    .int()
    .min(1)
    .meta({ title: 'Days', description: 'How long to keep it, at most as long as the use case allows.' })
    .optional(),
});

const recallSchema = z.strictObject({
  subject,
  query: z
    .string()
    .max(2000)
    .meta({ title: 'Query', description: 'Puts the items that share its words first.' })
    .optional(),
  limit: z.int().min(1).max(50).default(20).meta({ title: 'Items' }),
});

interface Shelf {
  runId: string;
  policy: z.infer<typeof memoryPolicySchema>;
  subjectName: string;
  /** An item is recalled only for the purpose, and in the team, that it was kept for. */
  where: { subjectKey: string; useCaseKey: string; teamId: string };
}

async function shelfOf(context: ToolContext<Platform>, named = context.principal.id): Promise<Shelf> {
  const { platform, principal, envelope, release, runId } = context;
  const { useCaseKey } = envelope;
  const policyAt = async (at: number): Promise<Shelf['policy'] | null | undefined> =>
    (await configurationAt(platform, USE_CASES, at)).get(useCaseKey)?.body.memory;
  const policy = await policyAt(release);
  // Turning it off reaches the runs that are under way too.
  if (!policy || !(await policyAt(Math.max(release, await liveRelease(platform)))))
    throw new Refusal('forbidden', `Long-term memory is off in the use case “${useCaseKey}”.`);
  const run =
    runId &&
    (await platform.db.run.findUnique({ where: { id: runId }, select: { origin: true, parentId: true } }));
  if (!run) throw new Refusal('forbidden', 'Memory can be used only within a run.');
  const { key, name } = await resolveSubject(platform, named);
  if (principal.kind === 'end_user' && !ownSubjects(context).includes(key))
    throw new Refusal('forbidden', 'An end user’s run may use only the memory that is about them.');
  return {
    // An agent's call above tier 1 is a run of its own, and the item comes from the run that the agent serves.
    runId: (run.origin === 'tool' && run.parentId) || runId,
    policy,
    subjectName: name,
    where: { subjectKey: key, useCaseKey, teamId: principal.teamId },
  };
}

export const memoryRemember: BuiltinTool<Platform, z.infer<typeof rememberSchema>> = {
  key: 'memory.remember',
  title: 'Keep in long-term memory',
  description: 'Keeps one fact about a subject for later runs of this use case, until it expires.',
  input: rememberSchema,
  tier: 2,
  idempotent: true,
  dataDomains: [],
  sideEffects: 'Adds an item to the subject’s long-term memory.',
  reconciliation:
    'Open the run’s Memory tab, which lists the items that it kept. Delete one on the Memory screen.',
  async run(context, { subject: named, text, source = null, days = Infinity }) {
    const { platform, principal, envelope, callKey, now } = context;
    const { runId, policy, subjectName, where } = await shelfOf(context, named);
    const id = uuidv5(callKey, runId);
    const kept = await transaction(platform, async (tx) => {
      await lockName(tx, `memory:${where.subjectKey}`);
      const items = await tx.db.memoryItem.findMany({
        where: { ...where, expiresAt: { gt: new Date(now) } },
        include: { payload: true },
      });
      // The same words from another source are another item: the first source may have been withdrawn.
      const same = items.find((item) => {
        const words = wordsOf(platform, item);
        return item.id === id || (words.text === text && words.source === source);
      });
      if (same) return same;
      if (items.length >= MOST_OF_ONE_SUBJECT)
        throw new Refusal(
          'conflict',
          `The subject already has ${MOST_OF_ONE_SUBJECT} items in this use case.`,
        );
      const document = source ? await tx.db.document.findUnique({ where: { key: source } }) : null;
      const payload = await storePayload(tx, { subject: subjectName, text, source }, MEMORY_SCOPE);
      const expiresAt = new Date(now + Math.min(days, policy.days) * DAY_MS);
      const data = { itemId: id, fromRunId: runId, basis: policy.basis, expiresAt: expiresAt.toISOString() };
      await appendIn(tx, memoryStream(id), { type: 'memory.kept', data }, actorOf(principal));
      return tx.db.memoryItem.create({
        data: {
          ...where,
          id,
          runId,
          expiresAt,
          agentId: context.agentId ?? envelope.callerAgentIds?.at(-1),
          caseId: envelope.caseId,
          payloadId: payload.id,
          documentKey: document?.key,
          basis: policy.basis,
          createdAt: new Date(now),
        },
      });
    });
    return {
      text: `Kept until ${dayOf(kept.expiresAt)}.`,
      data: { id: kept.id, expiresAt: kept.expiresAt.toISOString() },
    };
  },
};

export const memoryRecall: BuiltinTool<Platform, z.infer<typeof recallSchema>> = {
  key: 'memory.recall',
  title: 'Read long-term memory',
  description: 'Returns what earlier runs of this use case kept about a subject, the newest first.',
  input: recallSchema,
  tier: 1,
  idempotent: true,
  dataDomains: [],
  async run(context, { subject: named, query = '', limit }) {
    const { platform, envelope, now } = context;
    const { db } = platform;
    const { runId, where } = await shelfOf(context, named);
    const rows = await db.memoryItem.findMany({
      where: { ...where, expiresAt: { gt: new Date(now) } },
      include: { payload: true },
      orderBy: { createdAt: 'desc' },
    });
    const [documents, stops] = await Promise.all([
      db.document.findMany({ where: { key: { in: rows.flatMap(({ documentKey }) => documentKey ?? []) } } }),
      activeStops(platform),
    ]);
    const usable = rows.flatMap((row) => {
      const document = documents.find(({ key }) => key === row.documentKey);
      const sourceStanding = document && standingOf(document, dayOf(now));
      // Memory must not become a way round a withdrawal, or round the envelope.
      const outside = document && envelope.dataDomains?.includes(document.domain) === false;
      if (outside || sourceStanding === 'withdrawn' || stopOn(stops, 'source', row.documentKey)) return [];
      const { text, source } = wordsOf(platform, row);
      return {
        id: row.id,
        text,
        source,
        ...(sourceStanding && { sourceStanding }),
        keptOn: dayOf(row.correctedAt ?? row.createdAt),
        expiresOn: dayOf(row.expiresAt),
      };
    });
    const index = createTextIndex();
    for (const { id, text } of usable) index.set(id, [{ text, weight: 1 }]);
    const scores = index.match(query, new Set(usable.map(({ id }) => id)));
    const items = usable.sort((a, b) => (scores.get(b.id) ?? 0) - (scores.get(a.id) ?? 0)).slice(0, limit);

    // An item that was deleted a moment ago is passed over.
    await db.$executeRaw`
      INSERT INTO "MemoryRead" ("itemId", "runId", at)
      SELECT id, ${runId}::uuid, ${new Date(now)} FROM "MemoryItem" WHERE id = ANY(${items.map(({ id }) => id)}::uuid[]) FOR KEY SHARE
      ON CONFLICT DO NOTHING`;
    const lines = items.map(({ text, keptOn, source, sourceStanding = 'valid' }) => {
      const caveat = sourceStanding === 'valid' ? '' : `; its source ${source} ${NOT_VALID[sourceStanding]}`;
      return `${text} (${keptOn}${caveat})`;
    });
    return {
      text: lines.join('\n') || 'Nothing is remembered.',
      status: items.length > 0 ? 'success' : 'not_found',
      data: { items },
      sources: items.map(({ id, keptOn }) => ({
        id: memoryStream(id),
        title: 'Long-term memory',
        date: keptOn,
      })),
    };
  },
};
