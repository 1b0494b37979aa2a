import { workflowSchema } from '../../../server/domain/plan';
import { useCaseSchema } from '../../../server/domain/use-case';
import { saveUseCase } from '../../../server/policy/use-cases';
import { startRun } from '../../../server/runs/start/start';
import { entitle, revoke } from '../../../server/tools/entitle';
import type { Company } from '../company';
import { adminOf, emailOf } from '../install/people';
import { settled, type Stage } from './play';

const USE_CASE = 'account-care';

const CALLS = [
  [
    'Note how Alderbrook wants to be reached',
    'memory.remember',
    { subject: 'CUS-101', text: 'Prefers e-mail to phone calls.', source: 'TCK-3001' },
  ],
  [
    'Note when Alderbrook takes deliveries',
    'memory.remember',
    { subject: 'CUS-101', text: 'Takes deliveries before noon only.' },
  ],
  [
    'Note which gateway the rep uses',
    'memory.remember',
    { subject: emailOf('requester'), text: 'Connects to the VPN through the East gateway.' },
  ],
  ['What do we know about Alderbrook?', 'memory.recall', { subject: 'CUS-101' }],
] as const;

/** Turns long-term memory on in one use case, and has a few runs keep and read items. */
export async function playMemories(stage: Stage, company: Company): Promise<void> {
  if (company.memory.value.hasMemories) return;
  const admin = await adminOf(stage.platform, company);
  const memory = { basis: 'legitimate_interest', days: 180 };
  await saveUseCase(admin, { key: USE_CASE, ...useCaseSchema.parse({ name: 'Account care', memory }) });
  for (const [request, capability, args] of CALLS) {
    const inputs = Object.fromEntries(
      Object.entries(args).map(([name, value]) => [name, { from: 'value', value }]),
    );
    const plan = workflowSchema.parse({ steps: [{ id: 'memory', capability, inputs }] });
    const entitlement = await entitle(admin, { tool: capability, teamId: admin.principal.teamId });
    const { id } = await startRun(admin, { request, plan, useCase: USE_CASE }, { origin: 'example' });
    await settled(stage, [id]);
    // The planner would otherwise offer it to the team's other use cases, where memory is off.
    await revoke(admin, entitlement.id);
  }
  company.memory.change((remembered) => (remembered.hasMemories = true));
}
