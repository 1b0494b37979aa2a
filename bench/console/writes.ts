import { randomUUID } from 'node:crypto';
import { responderCard } from '../support/responder-card';
import { REFUND, until } from './company';
import { rest, trpc, type Probe } from './probe';
import { PROCEDURES } from './reads';
import type { LoadedSite } from './site';

export const QUESTION = 'What is the status of order ORD-1022?';

type Id = { id: string };
const admin = <T>(site: LoadedSite, path: string, input?: object): Promise<T> =>
  trpc<T>(site, 'admin', 'mutation', path, input);
const unique = (): string => randomUUID().slice(0, 8);

async function runUntil(site: LoadedSite, request: string, status: string): Promise<Id> {
  const { id } = JSON.parse(await rest(site, 'POST', '/runs', { request })) as Id;
  await until(`a run to be ${status}`, async () => {
    const run = JSON.parse(await rest(site, 'GET', '/runs/{id}', { id, waitSeconds: 10 })) as {
      status: string;
    };
    return run.status === status;
  });
  return { id };
}

async function claimed(site: LoadedSite): Promise<Id> {
  const { item } = await admin<{ item: Id }>(site, 'reviews.next', { kind: 'approval' });
  return { id: item.id };
}

const aStop = ({ subjects }: LoadedSite): object => ({
  scope: 'agent',
  targetId: subjects.quietAgent,
  reason: 'A drill.',
});

/** Lifts what the last round set. */
async function liftStops(site: LoadedSite): Promise<void> {
  const { items } = await trpc<{ items: Id[] }>(site, 'admin', 'query', 'policy.stops');
  for (const { id } of items) await admin(site, 'policy.liftStop', { id });
}

async function exported(site: LoadedSite): Promise<object> {
  const { yaml } = await trpc<{ yaml: string }>(site, 'admin', 'query', 'config.export');
  return { files: [{ name: 'signalbox.yaml', text: yaml }] };
}

/** The common writes, and those that read much. Each makes what it needs, and returns its input. */
const WRITES: Record<string, (site: LoadedSite) => object | Promise<object>> = {
  'runs.start': () => ({ request: QUESTION }),
  'runs.preview': () => ({ request: QUESTION }),
  'runs.cancel': (site) => runUntil(site, REFUND, 'waiting_review'),
  'runs.rerun': async (site) => {
    const run = await runUntil(site, QUESTION, 'completed');
    const { steps } = JSON.parse(await rest(site, 'GET', '/runs/{id}', run)) as { steps: Id[] };
    return { ...run, stepId: steps[0]?.id };
  },
  'runs.markWrong': (site) => runUntil(site, QUESTION, 'completed'),
  'reviews.next': () => ({}),
  'reviews.claim': claimed,
  'reviews.release': claimed,
  'reviews.decide': async (site) => ({
    ...(await claimed(site)),
    choice: { action: 'reject', code: 'duplicate' },
  }),
  'reviews.comment': async (site) => ({ ...(await claimed(site)), text: 'Checked with the customer.' }),
  'notices.markRead': () => ({}),
  'agents.inspect': ({ subjects }) => ({ cardUrl: subjects.cardUrl }),
  'agents.register': ({ subjects }) => ({
    card: responderCard(`agent-${unique()}`, new URL(subjects.cardUrl).origin),
  }),
  'agents.update': ({ subjects }) => ({ id: subjects.quietAgent, dataDomains: [unique()] }),
  'agents.updateSkill': ({ subjects }) => ({
    id: subjects.quietAgent,
    capabilityId: subjects.quietCapability,
    costUsd: Math.round(100 * Math.random()) / 1e4,
  }),
  'access.createKey': () => ({ name: unique() }),
  'policy.saveUseCase': () => ({ key: 'drill', name: unique() }),
  'policy.setStop': (site) => liftStops(site).then(() => aStop(site)),
  'policy.liftStop': (site) => liftStops(site).then(() => admin<Id>(site, 'policy.setStop', aStop(site))),
  'queues.save': () => ({ key: 'drill', name: unique() }),
  'budgets.save': ({ subjects }) => ({
    scope: 'team',
    targetId: subjects.busyTeam,
    period: 'month',
    limitUsd: 10_000 + Math.round(1000 * Math.random()),
  }),
  'workflows.check': async (site) => {
    const { yaml } = await trpc<{ yaml: string }>(site, 'admin', 'query', 'workflows.get', {
      key: site.subjects.workflow,
    });
    return { yaml };
  },
  'knowledge.search': () => ({ query: 'refund policy' }),
  'evidence.replay': (site) => runUntil(site, QUESTION, 'completed'),
  'evidence.erase': ({ subjects }) => ({ caseId: subjects.case, dryRun: true }),
  'queues.tryRules': () => ({ useCaseKey: 'case-0', rules: {} }),
  'config.diff': exported,
};

const BACKGROUND: Record<string, string> = {
  'queues.tryRules': 'A trial: it decrypts and judges the calls of 500 runs, however many there are.',
};

export function writeProbes(): Probe[] {
  return Object.entries(WRITES).map(([path, inputOf]) => {
    const route = PROCEDURES.get(path)?.route;
    return {
      name: route ? `${route.method} ${route.path}` : path,
      background: BACKGROUND[path],
      async ready(site) {
        const input = await inputOf(site);
        return () => (route ? rest(site, route.method, route.path, input) : admin(site, path, input));
      },
    };
  });
}

export const writesNotCalled = (): string[] =>
  [...PROCEDURES].flatMap(([path, { type }]) => (type === 'mutation' && !WRITES[path] ? path : []));
