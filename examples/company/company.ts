import { join } from 'node:path';
import type { Platform } from '../../server/platform/platform';
import { openLedger, type Ledger } from './agents/ledger';
import { hostAgents, type Host } from './hosting/host';
import { installKnowledge } from './install/knowledge';
import { installGroupMapping, installSignIns, installTeams, type SignIn } from './install/people';
import { registerAgents } from './install/register';
import { installOwners } from './install/owners';
import { installWorkflows } from './install/workflows';
import { openMemory, type Memory } from './memory';
import { installTools } from './tools/install';

export interface Company {
  host: Host;
  ledger: Ledger;
  memory: Memory;
  /** Team ids by name. */
  teams: Map<string, string>;
  signIns: SignIn[];
}

const companies = new WeakMap<Platform, Company>();

/** Starts the agents, and makes whatever teams, accounts and registrations an earlier start has not. */
export async function openCompany(platform: Platform): Promise<Company> {
  const { dataDir } = platform.config;
  const memory = openMemory(join(dataDir, 'demo.json'));
  const ledger = openLedger(join(dataDir, 'agent-ledger.json'));
  const host = await hostAgents(ledger, memory.value.agentPort);
  platform.closers.add(host.close);
  const teams = await installTeams(platform);
  await installGroupMapping(platform, teams);
  const company = { host, ledger, memory, teams, signIns: await installSignIns(platform, teams, memory) };
  await registerAgents(platform, company);
  await installKnowledge(platform, company);
  await installWorkflows(platform, company);
  await installOwners(platform, company);
  await installTools(platform, company);
  companies.set(platform, company);
  return company;
}

export function companyOf(platform: Platform): Company {
  const company = companies.get(platform);
  if (!company) throw new Error('The example company has not been opened.');
  return company;
}
