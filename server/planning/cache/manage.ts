import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command, type CommandTx, type Recorded } from '../../access/command';
import { configurationKeySchema } from '../../domain/configuration-key';
import { Refusal, notFound } from '../../domain/errors';
import { storedWorkflowSchema } from '../../domain/workflow';
import { lockName } from '../../platform/transaction';
import { WORKFLOWS, storeWorkflow } from '../workflows/store';
import { templateStream } from './learn';
import { templateOf, type Template } from './library';
import { visibleTemplates } from './list';
import type { Standing } from './record';

async function changing(
  caller: Caller,
  id: string,
  change: (tx: CommandTx, template: Template) => Promise<Recorded>,
): Promise<{ id: string }> {
  demand(caller, 'workflows.manage');
  const visible = await visibleTemplates(caller);
  return command(caller, 'workflows.manage', async (tx) => {
    // Learning rewrites the same row.
    await lockName(tx, 'plan cache');
    const row = await tx.db.planTemplate.findFirst({ where: { AND: [{ id }, visible] } });
    if (!row) throw notFound('template');
    tx.hint('plan_cache');
    return { result: { id }, event: await change(tx, templateOf(row)) };
  });
}

const afresh = ({ record }: Standing): Standing['record'] => ({
  ...record,
  retiredFor: null,
  lastRuns: [],
  lastChecks: [],
});

/** What each verb makes of a template, or why it cannot. */
const VERBS = {
  pinned: (template) =>
    template.pinned ? 'It is pinned already.' : { status: 'active', pinned: true, record: afresh(template) },
  unpinned: ({ status, pinned, record }) =>
    pinned ? { status, pinned: false, record } : 'It is not pinned.',
  evicted: ({ status, record }) =>
    status === 'evicted' ? 'It is evicted already.' : { status: 'evicted', pinned: false, record },
  restored: (template) =>
    template.status === 'evicted'
      ? { status: 'learning', pinned: false, record: { ...afresh(template), proof: 0 } }
      : 'It is not evicted.',
} satisfies Record<string, (template: Standing) => Standing | string>;

export function setStanding(caller: Caller, id: string, verb: keyof typeof VERBS): Promise<{ id: string }> {
  return changing(caller, id, async (tx, template) => {
    const data = VERBS[verb](template);
    if (typeof data === 'string') throw new Refusal('conflict', data);
    await tx.db.planTemplate.update({ where: { id }, data });
    return tx.record(templateStream(id), { type: `plan_template.${verb}`, data: { templateId: id } });
  });
}

/** The examples are the lead's own words. The requests that a template was learned from are never shown or copied. */
export const promotionSchema = storedWorkflowSchema
  .pick({ name: true, examples: true })
  .extend({ id: z.uuid(), key: configurationKeySchema });

export function promote(
  caller: Caller,
  { id, key, name, examples }: z.infer<typeof promotionSchema>,
): Promise<{ id: string }> {
  return changing(caller, id, async (tx, template) => {
    await lockName(tx, 'release');
    const last = await tx.db.configuration.findFirst({
      where: { kind: WORKFLOWS.name, key },
      orderBy: { version: 'desc' },
    });
    if (last?.body) throw new Refusal('conflict', `There is already a workflow with the key “${key}”.`);
    const steps = template.steps.map(({ id, capability, after, checks, wires }) => ({
      ...{ id, capability, after, checks },
      inputs: wires,
      // As it was while it was a template.
      onFailure: 'degrade' as const,
    }));
    await storeWorkflow(tx, caller.principal, key, {
      name,
      examples,
      steps,
      useCases: [template.useCaseKey],
    });
    await tx.db.planTemplate.update({ where: { id }, data: { workflowKey: key } });
    return tx.record(templateStream(id), { type: 'plan_template.promoted', data: { templateId: id, key } });
  });
}
