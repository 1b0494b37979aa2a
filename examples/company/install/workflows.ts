import { saveWorkflow } from '../../../server/planning/workflows/manage';
import type { Platform } from '../../../server/platform/platform';
import type { Company } from '../company';
import { adminOf } from './people';

const KEY = 'renewal-briefing';

const RENEWAL_BRIEFING = `name: Renewal briefing
description: What an account manager should know before a renewal call.
useCases: [general]
examples:
  - Prepare a renewal briefing for Alderbrook Clinics
  - Brief me on Cobaltine for the renewal call
steps:
  - id: account
    capability: customer.lookup
  - id: contract
    capability: revenue.contract_value
    after: [account] # It takes customerIds from that step, by name.
  - id: tickets
    capability: ticket.search
    onFailure: degrade # A briefing without them is still of use.
    constraints: { minSuccessRate: 0.8 }
  - id: briefing
    capability: response.write
    after: [account, contract, tickets]
    constraints:
      fallbackOrder: [Response writer (premium), Response writer]
`;

/** Only once, so that a restart keeps what a person has made of it. */
export async function installWorkflows(platform: Platform, company: Company): Promise<void> {
  if (await platform.db.configuration.findFirst({ where: { kind: 'workflow', key: KEY } })) return;
  await saveWorkflow(await adminOf(platform, company), { key: KEY, yaml: RENEWAL_BRIEFING });
}
