import { DateTime } from 'luxon';
import { z } from 'zod';
import { ARTICLES, BENEFITS, type Article } from '../data/articles';
import { searchArticles } from '../data/search';
import { skill, type ExampleAgent, type Outcome, type Skill } from './agent';
import * as field from './fields';

/** The text and the dated sources of an answer that rests on these articles. */
function quoting(found: Article[], today: string): Omit<Outcome<never>, 'data'> {
  return {
    text: found.map(({ title, body }) => `${title}: ${body}`).join('\n\n') || 'No article covers this.',
    status: found.length > 0 ? 'success' : 'not_found',
    sources: found.map(({ id, title, age }) => ({
      id,
      title,
      date: DateTime.fromISO(today).minus({ days: age }).toFormat('yyyy-MM-dd'),
    })),
  };
}

function searchOf(shelf: Article[], priceUsd: number): Skill {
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
    answer({ query, category }, { records }) {
      const direct = searchArticles(shelf, query);
      const found = direct.length > 0 ? direct : searchArticles(shelf, category ?? '');
      return {
        ...quoting(found, records.today),
        data: { articles: found.map(({ id, title, body, facts }) => ({ id, title, body, facts })) },
      };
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
  skills: [
    searchOf(
      ARTICLES.filter((article) => !article.supersededBy),
      0.004,
    ),
  ],
};

const successors = new Set(ARTICLES.map((article) => article.supersededBy));

/** Its index was last built before the policy on late deliveries changed. */
export const legacyKnowledgeSearch: ExampleAgent = {
  slug: 'knowledge-search-legacy',
  name: 'Knowledge search (legacy)',
  description: 'The company’s help centre, on the old index.',
  team: 'Support',
  version: '1.9.2',
  latencyMs: 180,
  failureRate: 0.4,
  openToCustomers: true,
  skills: [
    searchOf(
      ARTICLES.filter((article) => !successors.has(article.id)),
      0.003,
    ),
  ],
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
        return { ...quoting(found, records.today), data: { topics: found.map(({ title }) => title) } };
      },
    }),
  ],
};
