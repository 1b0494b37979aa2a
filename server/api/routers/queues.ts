import { z } from 'zod';
import { plainText } from '../../domain/json';
import {
  keyedQueueSchema,
  listQueues,
  listedQueueSchema,
  retireQueue,
  saveQueue,
} from '../../review/queues/manage';
import {
  changeReviewer,
  listReviewers,
  reviewerChangeSchema,
  reviewerSchema,
} from '../../review/people/reviewers';
import { keyedRulesSchema, listRules, listedRulesSchema, saveRules } from '../../review/rules/manage';
import { trialResultSchema, trialSchema, tryRules } from '../../review/rules/try';
import {
  addSeedCase,
  listSeedCases,
  newSeedCaseSchema,
  retireSeedCase,
  seedCaseSchema,
} from '../../review/seeds/cases';
import { listSeedSkills, seedSkillSchema } from '../../review/seeds/skills';
import { byId, listOf, procedure, rest, router } from '../trpc';

const savedSchema = z.object({ key: z.string(), version: z.int() });

export const queuesRouter = router({
  list: procedure
    .meta(rest('GET', '/queues', 'List the review queues'))
    .input(z.void())
    .output(listOf(listedQueueSchema))
    .query(async ({ ctx }) => ({ items: await listQueues(ctx.caller) })),
  save: procedure
    .meta(rest('PUT', '/queues/{key}', 'Save the next version of a queue'))
    .input(keyedQueueSchema)
    .output(savedSchema)
    .mutation(({ ctx, input }) => saveQueue(ctx.caller, input)),
  retire: procedure
    .meta(rest('DELETE', '/queues/{key}', 'Retire an empty queue'))
    .input(z.object({ key: plainText(64) }))
    .output(savedSchema)
    .mutation(({ ctx, input }) => retireQueue(ctx.caller, input.key)),

  rules: procedure
    .meta(rest('GET', '/review-rules', 'List the review rules of each use case'))
    .input(z.void())
    .output(listOf(listedRulesSchema))
    .query(async ({ ctx }) => ({ items: await listRules(ctx.caller) })),
  saveRules: procedure
    .meta(rest('PUT', '/review-rules/{useCaseKey}', 'Save the next version of a use case’s review rules'))
    .input(keyedRulesSchema)
    .output(savedSchema)
    .mutation(({ ctx, input }) => saveRules(ctx.caller, input)),
  tryRules: procedure
    .meta(rest('POST', '/review-rules/{useCaseKey}/try', 'Try review rules on past runs without saving them'))
    .input(trialSchema)
    .output(trialResultSchema)
    .mutation(({ ctx, input }) => tryRules(ctx.caller, input)),

  reviewers: procedure
    .meta(rest('GET', '/reviewers', 'List reviewers, with their skills and flags'))
    .input(z.void())
    .output(listOf(reviewerSchema))
    .query(async ({ ctx }) => ({ items: await listReviewers(ctx.caller) })),
  changeReviewer: procedure
    .meta(rest('PATCH', '/reviewers/{id}', 'Change a reviewer’s skills, absence, second approver or flag'))
    .input(reviewerChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => changeReviewer(ctx.caller, input)),

  seedSkills: procedure
    .input(z.object({ queueKey: plainText(64).optional() }).optional())
    .output(listOf(seedSkillSchema))
    .query(async ({ ctx, input }) => ({ items: await listSeedSkills(ctx.caller, input?.queueKey) })),
  seedCases: procedure
    .meta(rest('GET', '/queues/{queueKey}/seed-cases', 'List the cases written for seeding a queue'))
    .input(z.object({ queueKey: plainText(64) }))
    .output(listOf(seedCaseSchema))
    .query(async ({ ctx, input }) => ({ items: await listSeedCases(ctx.caller, input.queueKey) })),
  addSeedCase: procedure
    .meta(rest('POST', '/queues/{queueKey}/seed-cases', 'Write a case for seeding'))
    .input(newSeedCaseSchema)
    .output(byId)
    .mutation(({ ctx, input }) => addSeedCase(ctx.caller, input)),
  retireSeedCase: procedure
    .meta(rest('DELETE', '/seed-cases/{id}', 'Retire a written case'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => retireSeedCase(ctx.caller, input.id)),
});
