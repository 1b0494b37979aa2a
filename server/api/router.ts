import { accessRouter } from './routers/access';
import { agentsRouter } from './routers/agents';
import { budgetsRouter } from './routers/budgets';
import { configRouter } from './routers/config';
import { discoveryRouter } from './routers/discovery';
import { evidenceRouter } from './routers/evidence';
import { insightsRouter } from './routers/insights';
import { knowledgeRouter } from './routers/knowledge';
import { memoryRouter } from './routers/memory';
import { modelsRouter } from './routers/models';
import { noticesRouter } from './routers/notices';
import { operationsRouter } from './routers/operations';
import { oversightRouter } from './routers/oversight';
import { planCacheRouter } from './routers/plan-cache';
import { policyRouter } from './routers/policy';
import { queuesRouter } from './routers/queues';
import { releasesRouter } from './routers/releases';
import { restoreRouter } from './routers/restore';
import { reviewsRouter } from './routers/reviews';
import { runsRouter } from './routers/runs';
import { toolsRouter } from './routers/tools';
import { workflowsRouter } from './routers/workflows';
import { router } from './trpc';

/** Serves both tRPC and REST. REST paths match in this order, so /agents/search comes before /agents/{id}. */
export const appRouter = router({
  access: accessRouter,
  policy: policyRouter,
  discovery: discoveryRouter,
  agents: agentsRouter,
  runs: runsRouter,
  workflows: workflowsRouter,
  reviews: reviewsRouter,
  queues: queuesRouter,
  oversight: oversightRouter,
  notices: noticesRouter,
  insights: insightsRouter,
  evidence: evidenceRouter,
  knowledge: knowledgeRouter,
  memory: memoryRouter,
  models: modelsRouter,
  budgets: budgetsRouter,
  operations: operationsRouter,
  releases: releasesRouter,
  restore: restoreRouter,
  config: configRouter,
  tools: toolsRouter,
  planCache: planCacheRouter,
});

export type AppRouter = typeof appRouter;
