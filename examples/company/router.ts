import { DateTime } from 'luxon';
import { z } from 'zod';
import { procedure, router } from '../../server/api/trpc';
import { notFound } from '../../server/domain/errors';
import { refundedOn } from './agents/ledger';
import { CANDIDATES, openExample, type CandidateKey } from './candidates';
import { companyOf } from './company';
import { CUSTOMERS, customerName } from './data/customers';
import { RESERVED_ORDERS, recordsOn } from './data/records';
import { historyProgress } from './history/progress';
import { CONDITIONS } from './hosting/instance';
import { adminOf } from './install/people';
import { registeredInstances } from './install/register';
import { SUGGESTIONS } from './suggestions';

const CANDIDATE_KEYS = Object.keys(CANDIDATES) as CandidateKey[];

/** The demo's own controls, at /api/demo. Whoever has signed in to one account may use them all. */
export const demoRouter = router({
  /** The console switches role by signing in with one of these. */
  accounts: procedure.query(({ ctx }) =>
    companyOf(ctx.platform).signIns.map(({ id, key, name, roles, team, customerId, email, password }) => ({
      id,
      key,
      name,
      roles,
      team,
      email,
      password,
      customerName: customerId ? customerName(customerId) : null,
    })),
  ),

  suggestions: procedure.query(() => SUGGESTIONS),

  customers: procedure.query(() => CUSTOMERS),

  orders: procedure.query(({ ctx }) =>
    recordsOn(DateTime.utc())
      .orders.slice(0, RESERVED_ORDERS)
      .map((order) => ({
        ...order,
        customerName: customerName(order.customerId),
        refundedUsd: refundedOn(companyOf(ctx.platform).ledger, order.id),
      })),
  ),

  /** As the order management agent recorded them, newest first. */
  refunds: procedure.input(z.object({ orderId: z.string() }).optional()).query(({ ctx, input }) =>
    companyOf(ctx.platform)
      .ledger.value.refunds.filter(({ orderId }) => orderId === (input?.orderId ?? orderId))
      .reverse(),
  ),

  /** One row for each instance. */
  agents: procedure.query(async ({ ctx }) => {
    const registered = await registeredInstances(ctx.platform);
    return companyOf(ctx.platform).host.instances.map(({ key, agent, cardUrl, condition, calls }) => ({
      key,
      cardUrl,
      condition,
      calls,
      team: agent.team,
      name: agent.instances ? `${agent.name} ${key.slice(agent.slug.length + 1)}` : agent.name,
      /** Null until it is registered. */
      agentId: registered.get(key)?.agentId ?? null,
    }));
  }),

  setCondition: procedure
    .input(z.object({ key: z.string(), condition: z.enum(CONDITIONS) }))
    .mutation(({ ctx, input }) => {
      const instance = companyOf(ctx.platform).host.instances.find(({ key }) => key === input.key);
      if (!instance) throw notFound('example agent');
      instance.condition = input.condition;
      return input;
    }),

  candidates: procedure.query(() =>
    CANDIDATE_KEYS.map((key) => ({ key, name: CANDIDATES[key].name, lesson: CANDIDATES[key].lesson })),
  ),

  /** As the admin, since an operator may open a candidate but not change what it holds. */
  openCandidate: procedure
    .input(z.object({ key: z.enum(CANDIDATE_KEYS) }))
    .mutation(async ({ ctx: { platform }, input }) =>
      openExample(await adminOf(platform, companyOf(platform)), input.key),
    ),

  history: procedure.query(({ ctx }) => historyProgress(ctx.platform, companyOf(ctx.platform).memory)),
});

export type DemoRouter = typeof demoRouter;
