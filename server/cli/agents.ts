import type { z } from 'zod';
import type { searchHitSchema } from '../registry/discovery/search';
import type { agentListSchema } from '../registry/read/list';
import type { registeredSchema } from '../registry/cards/register';
import { columns } from './columns';
import { CommandFailure, type Exit, type Remote } from './remote';

type Page = z.infer<typeof agentListSchema>;

export async function listAgents(server: Remote, { show }: { show: string }): Promise<void> {
  const items: Page['items'] = [];
  for (let cursor: string | null = ''; cursor !== null;) {
    const page: Page = await server.call(
      'GET',
      `/agents?show=${show}&limit=500${cursor && `&cursor=${cursor}`}`,
    );
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  const rows = items.map(({ id, name, teamName, health, skills }) => [
    id,
    name,
    teamName,
    health,
    skills.map(({ key }) => key).join(', '),
  ]);
  server.print(
    { items },
    rows.length > 0 ? columns([['ID', 'NAME', 'TEAM', 'HEALTH', 'SKILLS'], ...rows]) : ['No agents.'],
  );
}

export async function searchAgents(server: Remote, words: string[]): Promise<Exit> {
  const query = new URLSearchParams({ q: words.join(' ') });
  const { items } = await server.call<{ items: z.infer<typeof searchHitSchema>[] }>(
    'GET',
    `/agents/search?${query}`,
  );
  const rows = items.map(({ score, skillId, name }) => [score.toFixed(2), skillId, name]);
  server.print(
    { items },
    rows.length > 0 ? columns([['SCORE', 'SKILL', 'AGENT'], ...rows]) : ['Nothing fits.'],
  );
  return rows.length > 0 ? 'ok' : 'no';
}

export interface RegisterOptions {
  tier?: string;
  idempotent?: boolean;
  cost?: string;
  endpoint?: string;
  acceptClaims?: boolean;
}

export async function registerAgent(
  server: Remote,
  cardUrl: string | undefined,
  { tier, cost, idempotent, endpoint, acceptClaims }: RegisterOptions,
): Promise<void> {
  if (cost !== undefined && !/^\d*\.?\d+$/.test(cost))
    throw new CommandFailure('invalid', '--cost must be an amount of dollars, such as 0.002.');
  const terms = { riskTier: tier && Number(tier), costUsd: cost && Number(cost), idempotent };
  const body = { cardUrl, endpoint, acceptClaims, ...terms };
  const agent = await server.call<z.infer<typeof registeredSchema>>('POST', '/agents', body);
  server.print(agent, [`Registered ${agent.id}.`, ...agent.warnings]);
}
