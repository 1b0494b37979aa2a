import { dayOf, daysAfter } from '../../../server/domain/knowledge';
import type { Platform } from '../../../server/platform/platform';
import { knowledgeSearch, legacyKnowledgeSearch } from '../agents/knowledge';
import type { Company } from '../company';
import { ARTICLES } from '../data/articles';
import { adminOf, emailOf } from './people';
import { withPublicApi } from './public-api';

const REVIEW_DAYS = 230;
const OLD_INDEX_DAYS = 42;

/** Imports the help centre and entitles its two agents to search it, once. */
export async function installKnowledge(platform: Platform, company: Company): Promise<void> {
  if (company.memory.value.hasCorpus) return;
  const today = dayOf(Date.now());
  company.ledger.change((ledger) => (ledger.indexedOn = daysAfter(today, -OLD_INDEX_DAYS)));
  const documents = ARTICLES.map(({ id, title, keywords, body, age, supersedes }) => ({
    id,
    title,
    name: `${id}.txt`,
    text: body,
    keywords: keywords.split(' '),
    owner: emailOf('owner'),
    domain: { 1: 'it', 3: 'sales' }[id.charAt(3)] ?? 'support',
    effectiveOn: daysAfter(today, -age),
    reviewedOn: daysAfter(today, -Math.max(0, age)),
    reviewEveryDays: REVIEW_DAYS,
    supersedes: supersedes ? [supersedes] : [],
  }));
  const agents = await platform.db.agent.findMany({
    where: { name: { in: [knowledgeSearch.name, legacyKnowledgeSearch.name] } },
  });
  await withPublicApi(await adminOf(platform, company), async (rest) => {
    await rest('POST', '/knowledge/documents', { documents });
    for (const { id: agentId } of agents)
      await rest('POST', '/tools/entitlements', { tool: 'corpus.search', agentId });
    company.memory.change((remembered) => (remembered.hasCorpus = true));
    await rest('POST', '/knowledge/snapshots', {
      key: 'help-centre',
      name: 'Help centre as installed',
      freshDays: 90,
    });
  });
}
