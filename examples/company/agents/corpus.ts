import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { Declined, type Call } from './agent';

const foundSchema = z.object({
  passages: z.array(
    z.object({
      sourceId: z.string(),
      title: z.string(),
      text: z.string(),
      effectiveOn: z.string(),
      score: z.number(),
    }),
  ),
});
export type Passage = z.infer<typeof foundSchema>['passages'][number];
type Search = (query: string, asOf?: string) => Promise<Passage[]>;

const LEAST_SCORE = 0.42;
const NEARLY_AS_GOOD = 0.85;

/** Lends a search of Signalbox's corpus, over MCP and with the step's own token. It gives the few best passages. */
export async function withCorpus<T>({ grant }: Call, work: (search: Search) => Promise<T>): Promise<T> {
  if (!grant) throw new Declined('This agent has not been entitled to the tool corpus.search.');
  const client = new Client(
    { name: 'knowledge-search', version: '1' },
    { versionNegotiation: { mode: 'auto' } },
  );
  const requestInit = { headers: { authorization: `Bearer ${grant.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(grant.toolsUrl), { requestInit }));
  try {
    return await work(async (query, asOf) => {
      const result = await client.callTool({
        name: 'corpus.search',
        arguments: { query: query.slice(0, 2000), asOf, limit: 3 },
      });
      if (result.isError)
        throw new Declined(
          result.content.map((block) => (block.type === 'text' ? block.text : '')).join(' '),
        );
      const { passages } = foundSchema.parse(result.structuredContent);
      const bar = Math.max(LEAST_SCORE, NEARLY_AS_GOOD * (passages[0]?.score ?? 0));
      return passages.filter(({ score }) => score >= bar);
    });
  } finally {
    await client.close();
  }
}
