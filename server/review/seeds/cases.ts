import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { principalNames } from '../../access/principals';
import { violationOf } from '../../domain/contract';
import { Refusal, notFound } from '../../domain/errors';
import { jsonObjectSchema, plainText } from '../../domain/json';
import { MAX_REQUEST_LENGTH } from '../../domain/plan';
import { sourceSchema } from '../../domain/result';
import { faultSchema, noteSchema } from '../../domain/review';
import { can } from '../../domain/roles';
import { readPayloads, storePayload } from '../../evidence/payloads';
import { ownerOf } from '../people/eligibility';
import { currentQueues, readQueues } from '../queues/configuration';
import { demandQueue } from '../queues/manage';
import { writtenCaseSchema } from './material';
import { skillsFor, usualSteps } from './skills';

const contentSchema = z.object({
  requestText: plainText(MAX_REQUEST_LENGTH).min(1),
  /** Null for a skill that takes plain text. */
  args: jsonObjectSchema.nullable(),
  /** What the steps before the action found, in their order. */
  evidence: z
    .array(
      z.object({
        text: noteSchema,
        data: jsonObjectSchema.nullable().default(null),
        sources: z.array(sourceSchema).max(20).default([]),
      }),
    )
    .max(20)
    .default([]),
  /** What the reviewer is told afterwards. */
  explanation: noteSchema,
});

export const newSeedCaseSchema = contentSchema.extend({
  queueKey: plainText(64),
  skillKey: plainText(200),
  /** Null for a sound case. */
  fault: faultSchema.nullable(),
});

export const seedCaseSchema = z.object({
  id: z.string(),
  skillKey: z.string(),
  fault: faultSchema.nullable(),
  authorName: z.string(),
  createdAt: z.string(),
  /** How often it has been decided, and how often rightly. */
  decided: z.int(),
  correct: z.int(),
  /** Why it cannot stand in for proposals like the latest one of its skill; null when it can. */
  problem: z.string().nullable(),
  /** Only for its author: anyone else who read it would know it in the queue. */
  content: contentSchema.nullable(),
});

export function addSeedCase(
  caller: Caller,
  written: z.infer<typeof newSeedCaseSchema>,
): Promise<{ id: string }> {
  const { queueKey, skillKey, fault, requestText, args, evidence, explanation } = written;
  return command(caller, 'queues.manage', async (tx) => {
    demandQueue(caller.principal, await readQueues(tx.db), queueKey);
    const skills = await skillsFor(tx.db, caller.principal, skillKey);
    if (skills.length === 0) throw notFound('skill');
    const violations = skills.map(({ inputSchema }) => violationOf(inputSchema, args ?? {}));
    if (violations.every(Boolean))
      throw new Refusal('invalid', `No real proposal could have these arguments: ${violations[0]}.`);

    const content: z.input<typeof writtenCaseSchema> = {
      requestText,
      explanation,
      input: { text: requestText, data: args },
      // The names of the steps come from the real item that the seed stands in for.
      basis: evidence.map((result) => ({ skillName: '', agentName: '', result })),
    };
    const payload = await storePayload(tx, content, {
      retention: 'action',
      caseId: null,
      runId: null,
      subjects: [],
    });
    const { id } = await tx.db.seedCase.create({
      data: {
        queueKey,
        skillKey,
        fault,
        payloadId: payload.id,
        authorId: ownerOf(caller.principal),
        createdAt: tx.now,
      },
    });
    const draft = {
      type: 'seed_case.added',
      data: { queueKey, skillKey, fault },
      payloads: { content: payload },
    };
    return { result: { id }, event: await tx.record(`seed_case:${id}`, draft) };
  });
}

export function retireSeedCase(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'queues.manage', async (tx) => {
    const row = await tx.db.seedCase.findUnique({ where: { id, retiredAt: null } });
    if (!row) throw notFound('seed case');
    demandQueue(caller.principal, await readQueues(tx.db), row.queueKey);
    if (row.authorId !== ownerOf(caller.principal) && !can(caller.principal, 'policy.manage')) {
      throw new Refusal('forbidden', 'Only its author or an admin can retire a case.');
    }
    await tx.db.seedCase.update({ where: { id }, data: { retiredAt: tx.now } });
    return { result: { id }, event: await tx.record(`seed_case:${id}`, { type: 'seed_case.retired' }) };
  });
}

function mismatch(steps: string[]): string {
  const needs =
    steps.length === 0 ? 'no evidence' : `one piece of evidence for each of these steps: ${steps.join(', ')}`;
  return `It would stand out, so it is not being used. Real proposals of this skill show ${needs}.`;
}

export async function listSeedCases(
  caller: Caller,
  queueKey: string,
): Promise<z.infer<typeof seedCaseSchema>[]> {
  demand(caller, 'queues.manage');
  const { db, keys } = caller.platform;
  demandQueue(caller.principal, await currentQueues(caller.platform), queueKey);
  const rows = await db.seedCase.findMany({ where: { queueKey, retiredAt: null }, orderBy: { id: 'desc' } });
  const contents = await readPayloads(
    db,
    keys,
    rows.map((row) => row.payloadId),
  );
  const steps = await usualSteps(
    caller.platform,
    queueKey,
    rows.map((row) => row.skillKey),
  );
  const names = await principalNames(
    db,
    rows.map((row) => row.authorId),
  );
  // Decided seeds only: a count of the open ones would give them away.
  const uses = await db.seed.groupBy({
    by: ['seedCaseId', 'correct'],
    where: { seedCaseId: { in: rows.map((row) => row.id) }, correct: { not: null } },
    _count: true,
  });
  return rows.map((row) => {
    const count = (correct: boolean): number =>
      uses.find((use) => use.seedCaseId === row.id && use.correct === correct)?._count ?? 0;
    const content = writtenCaseSchema.safeParse(contents.get(row.payloadId)).data;
    const usual = steps.get(row.skillKey);
    return seedCaseSchema.parse({
      ...row,
      problem: usual && usual.length !== content?.basis.length ? mismatch(usual) : null,
      authorName: names.get(row.authorId) ?? '',
      createdAt: row.createdAt.toISOString(),
      decided: count(true) + count(false),
      correct: count(true),
      content:
        content && row.authorId === ownerOf(caller.principal)
          ? { ...content, args: content.input.data, evidence: content.basis.map(({ result }) => result) }
          : null,
    });
  });
}
