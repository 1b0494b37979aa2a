import { z } from 'zod';
import { daysAfter } from '../../../server/domain/knowledge';
import { BENEFITS } from '../data/articles';
import { searchArticles } from '../data/search';
import { skill, type ExampleAgent, type Outcome, type Skill } from './agent';
import { withCorpus, type Passage } from './corpus';
import * as field from './fields';

/** The text and the dated sources of an answer that rests on these passages. */
function quoting(found: Omit<Passage, 'score'>[]): Omit<Outcome<never>, 'data'> {
  const sources = found.map(
    ({ sourceId: id, title, effectiveOn: date }) => [id, { id, title, date }] as const,
  );
  return {
    text: found.map(({ title, text }) => `${title}: ${text}`).join('\n\n') || 'No article covers this.',
    status: found.length > 0 ? 'success' : 'not_found',
    sources: [...new Map(sources).values()],
  };
}

/** A brief on a rival gives its plan as "Label: value." sentences. */
function factsOf({ title, text }: Passage): Record<string, string> | undefined {
  if (!title.startsWith('Competitor brief')) return undefined;
  return Object.fromEntries(
    [...text.matchAll(/(?<=\. )([^.:]+): (.+?)\.(?= |$)/g)].map(([, label = '', value = '']) => [
      label,
      value,
    ]),
  );
}

function searchOf(priceUsd: number, stale = false): Skill {
  return skill({
    id: 'knowledge.search',
    name: 'Search the knowledge base',
    description:
      'Finds help articles, policies and how-to guides: the rules for refunds, returns, exchanges and damaged deliveries, compensation for late ones, what the warranty covers when a device is faulty, how long standard shipping or delivery takes and what it costs, payment terms, paying by card or bank transfer, upgrading or cancelling a subscription, the free trial, when support is open and its hours, data security, compliance and how long recordings are retained, and adding or setting up the VPN, Wi-Fi, e-mail, a printer or two-factor codes on a laptop.',
    tags: [
      'policy',
      'how-to',
      'guide',
      'article',
      'documentation',
      'faq',
      'refund policy',
      'return window',
      'warranty',
      'compensation',
      'password reset',
      'password change',
      'vpn',
      'mfa',
      'authenticator',
      'guarantee',
      '2fa',
      'gdpr',
      'retain recordings',
      'encryption',
    ],
    examples: [
      'What is our refund policy?',
      'How do I reset a forgotten password?',
      'How many days does a customer have to return a headset and get their money back?',
      'What should I do when a package or box arrives damaged or broken?',
      'A camera or speakerphone died after a year. Is it still covered?',
      'I lost the phone that has my two-factor codes',
      'What do we offer when a delivery is late?',
      'Is support open at the weekend?',
      'Is there a charge for a return label?',
      'Do we ship internationally, and is there express delivery?',
    ],
    priceUsd,
    input: z.object({
      query: z.string().meta({ title: 'Query', description: 'What to look for, in plain words.' }),
      category: z.string().meta({ title: 'Category', description: 'From triage, if any.' }).optional(),
    }),
    output: z.object({ articles: field.articles }),
    async answer({ query, category }, call) {
      const found = await withCorpus(call, async (search) => {
        const asOf = stale ? call.ledger.value.indexedOn : undefined;
        const direct = query.trim() ? await search(query, asOf) : [];
        return direct.length > 0 || !category ? direct : search(category, asOf);
      });
      const articles = found.map((one) => ({
        id: one.sourceId,
        title: one.title,
        body: one.text,
        facts: factsOf(one),
      }));
      return { ...quoting(found), data: { articles } };
    },
  });
}

export const knowledgeSearch: ExampleAgent = {
  slug: 'knowledge-search',
  name: 'Knowledge search',
  description: 'The company’s help centre, indexed nightly.',
  team: 'Support',
  version: '3.0.0',
  latencyMs: 60,
  openToCustomers: true,
  skills: [searchOf(0.004)],
};

/** It asks for the corpus as of the day of its old index, which was before the policy on late deliveries changed. */
export const legacyKnowledgeSearch: ExampleAgent = {
  slug: 'knowledge-search-legacy',
  name: 'Knowledge search (legacy)',
  description: 'The company’s help centre, on the old index.',
  team: 'Support',
  version: '1.9.2',
  latencyMs: 180,
  failureRate: 0.4,
  openToCustomers: true,
  skills: [searchOf(0.003, true)],
};

export const benefits: ExampleAgent = {
  slug: 'benefits',
  name: 'Benefits adviser',
  description: 'The People team’s handbook for employees.',
  team: 'People',
  version: '1.0.0',
  latencyMs: 50,
  unregistered: true,
  skills: [
    skill({
      id: 'benefits.answer',
      name: 'Answer a benefits question',
      description:
        'Explains employee benefits and the policy for each: paid time off and vacation days, sick leave, parental leave, what health, dental and vision insurance cover, the retirement match and the gym allowance.',
      tags: [
        'benefits',
        'pto',
        'holiday',
        'vacation',
        'maternity',
        'paternity',
        'medical insurance',
        'dental',
        '401k',
        'pension',
        'perks',
      ],
      examples: [
        'How many vacation days do I get a year?',
        'How many weeks of parental leave can I take?',
        'Does our health plan cover the dentist?',
      ],
      priceUsd: 0.002,
      input: z.object({ question: z.string().meta({ title: 'Question' }) }),
      output: z.object({ topics: z.array(z.string()) }),
      answer({ question }, { records }) {
        const matched = searchArticles(BENEFITS, question);
        const found = matched.length === 0 && /benefit/i.test(question) ? BENEFITS : matched;
        const passages = found.map(({ id, title, body, age }) => ({
          sourceId: id,
          title,
          text: body,
          effectiveOn: daysAfter(records.today, -age),
        }));
        return { ...quoting(passages), data: { topics: found.map(({ title }) => title) } };
      },
    }),
  ],
};
