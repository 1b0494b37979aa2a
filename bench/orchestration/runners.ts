import { workflowSchema, type Workflow } from '../../server/domain/plan';
import { newRunSchema } from '../../server/runs/start/request';
import { startRun } from '../../server/runs/start/start';
import { restOf, type Installation } from '../support/installation';

export type Runner = () => Promise<unknown>;

export const REQUEST = 'Summarise the open incidents for the morning handover';
const AGENTS = ['a1', 'a2', 'a3', 'a4', 'a5'];

const planOf = (after: (index: number) => string[]): Workflow =>
  workflowSchema.parse({ steps: AGENTS.map((id, index) => ({ id, capability: id, after: after(index) })) });

export const CHAIN = planOf((index) => AGENTS.slice(Math.max(0, index - 1), index));
/** One step, then three side by side, then one that joins them. */
export const FAN_OUT = planOf((index) =>
  index === 4 ? AGENTS.slice(1, 4) : AGENTS.slice(0, Math.min(index, 1)),
);

export async function registerResponders(installation: Installation, origin: string): Promise<void> {
  const rest = restOf(installation);
  for (const name of AGENTS) {
    await rest('POST', '/agents', {
      cardUrl: `${origin}/${name}/card`,
      riskTier: 1,
      idempotent: true,
      costUsd: 0.001,
    });
  }
}

/** Submits in process, as LangGraph is called, and resolves when the run's end has been committed. */
export function signalboxRunner({ admin, platform }: Installation, plan: Workflow): Runner {
  const ends = new Map<string, () => void>();
  platform.bus.subscribe('run_rested', (id) => {
    ends.get(id)?.();
    ends.delete(id);
  });
  return async () => {
    const { id } = await startRun(admin, newRunSchema.parse({ request: REQUEST, plan }));
    await new Promise<void>((resolve) => ends.set(id, resolve));
  };
}

export function restRunner(installation: Installation, plan: Workflow): Runner {
  const rest = restOf(installation);
  return async () => {
    const { id } = await rest('POST', '/runs', { request: REQUEST, plan });
    const { status } = await rest('GET', `/runs/${id}?waitSeconds=30`);
    if (status !== 'completed') throw new Error(`A run ended as ${status}.`);
  };
}
