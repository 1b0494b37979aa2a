import { z } from 'zod';
import { CUSTOMERS, customersIn, type Customer } from '../data/customers';
import { PLANS, PRODUCTS, RIVALS } from '../data/products';
import { Declined, skill, type ExampleAgent } from './agent';
import * as field from './fields';
import { counted, listed } from './wording';

const sheets = z
  .array(z.object({ name: z.string(), specs: z.record(z.string(), z.string()) }))
  .meta({ title: 'Data sheets', description: 'The specifications of our own products.' });

export const productSpecs: ExampleAgent = {
  slug: 'product-specs',
  name: 'Product specs',
  description: 'The data sheets of everything that we sell.',
  team: 'Sales',
  version: '1.3.0',
  latencyMs: 30,
  openToCustomers: true,
  skills: [
    skill({
      id: 'product.specs',
      name: 'Get product specs',
      description:
        'Gives the price, features and limits of our plans and devices: cost per seat or user, how many participants or people can join a meeting, recording storage, single sign-on, audit log, API access, uptime SLA, what support is included, battery life on one charge, noise cancelling, weight, microphones and their range, video resolution, field of view, ports, and the difference between our tiers.',
      tags: ['product', 'plan', 'specs', 'specifications', 'features', 'pricing', 'sso', 'hardware'],
      examples: [
        'What does the Business plan include?',
        'How much is the Halo camera?',
        'Does Starter come with SSO?',
        'Compare our plans',
      ],
      priceUsd: 0.001,
      input: z.object({
        products: z
          .array(z.enum(PRODUCTS.map(({ name }) => name)))
          .meta({ title: 'Products' })
          .optional(),
      }),
      output: z.object({ sheets }),
      answer({ products }, { text }) {
        const everything = /hardware|device|product|sell/i.test(text);
        const wanted: readonly string[] = products ?? (everything ? PRODUCTS.map(({ name }) => name) : PLANS);
        const found = PRODUCTS.filter(({ name }) => wanted.includes(name));
        return {
          text: found
            .map(({ name, specs }) =>
              listed(
                name,
                Object.entries(specs).map((row) => row.join(': ')),
              ),
            )
            .join('\n\n'),
          data: { sheets: found.map(({ name, specs }) => ({ name, specs })) },
        };
      },
    }),
  ],
};

function sideBySide(products: z.infer<typeof sheets>): string {
  const labels = new Set(products.flatMap(({ specs }) => Object.keys(specs)));
  return listed(
    products.map(({ name }) => name).join(' against '),
    [...labels].map(
      (label) =>
        `${label}: ${products.map(({ name, specs }) => `${name} ${specs[label] ?? 'not stated'}`).join('; ')}`,
    ),
  );
}

export const comparisonBuilder: ExampleAgent = {
  slug: 'comparison-builder',
  name: 'Comparison builder',
  description: 'Battle cards for sellers.',
  team: 'Sales',
  version: '1.0.3',
  latencyMs: 110,
  skills: [
    skill({
      id: 'comparison.build',
      name: 'Compare with a competitor',
      description:
        'Builds a side-by-side comparison of our plans, or of one and a rival’s, to show how we stack up against the competition and where we are better, cheaper or different, and what they offer: price, participants, storage, SSO, audit log, API, uptime SLA and support.',
      tags: ['compare', 'comparison', 'competitor', 'rival', 'versus', 'vs', 'battle card', 'objections'],
      examples: [
        'How does our Enterprise plan compare with Vantora’s?',
        'Why should a prospect choose us over Meetwell?',
        'A deal is leaning towards a rival. What are our talking points?',
      ],
      priceUsd: 0.012,
      input: z.object({
        sheets,
        articles: field.articles,
        competitorName: z
          .string()
          .meta({ title: 'Competitor', examples: RIVALS.map(({ name }) => name) })
          .optional(),
      }),
      output: z.object({ comparedWith: z.array(z.string()) }),
      answer({ competitorName, ...input }, { text }) {
        const ours = input.sheets.at(-1);
        if (!ours) throw new Declined('There is no data sheet to compare.');
        const isOurs = PRODUCTS.some(({ name }) => competitorName?.includes(name.split(' ')[0] ?? name));
        const rival = isOurs ? undefined : competitorName;
        if (!rival && input.sheets.length > 1 && !/rival|competit/i.test(text))
          return {
            text: sideBySide(input.sheets),
            data: { comparedWith: input.sheets.map(({ name }) => name) },
          };
        const briefs = input.articles.filter((article) => article.facts);
        const wanted = rival?.toLowerCase() ?? '';
        const named = briefs.filter(({ title }) => title.toLowerCase().includes(wanted));
        const shown = named.length > 0 ? named : briefs;
        const tables = shown.map(({ title, facts = {} }) =>
          listed(
            `${ours.name}, against “${title}”`,
            Object.entries(ours.specs).map(
              ([label, value]) => `${label}: ours ${value}; theirs ${facts[label] ?? 'not stated'}`,
            ),
          ),
        );
        const gap = named.length > 0 ? [] : [`We have no brief on ${rival ?? 'that competitor'}.`];
        return {
          text: [...gap, ...(tables.length > 0 ? tables : [sideBySide(input.sheets)])].join('\n\n'),
          data: { comparedWith: shown.map(({ title }) => title) },
          status: shown.length > 0 ? 'success' : 'not_found',
        };
      },
    }),
  ],
};

function profile({ id, name, plan, seats, region, contact, renewalMonth }: Customer): string {
  return `${name} (${id}): ${plan} plan, ${seats} seats, ${region}, renews on 1 ${renewalMonth}, ${contact}`;
}

const RENEWING_IN = /\brenew\w* (?:\w+ )?in (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;

export const customerLookup: ExampleAgent = {
  slug: 'customer-lookup',
  name: 'Customer lookup',
  description: 'The accounts in the CRM.',
  team: 'Sales',
  version: '2.5.0',
  latencyMs: 50,
  skills: [
    skill({
      id: 'customer.lookup',
      name: 'Look up customers',
      description:
        'Finds customers by name, plan or region, and gives the profile of each account: which plan or tier it is on, its seats, where it is based, its contact and when it renews.',
      tags: ['customers', 'accounts', 'clients', 'companies', 'crm', 'contact', 'renewal'],
      examples: [
        'Which customers are on the Business plan?',
        'Who is our contact at Everpine Hotels?',
        'Who do I email at Foxglove Studios?',
      ],
      priceUsd: 0.002,
      input: z.object({
        customerIds: field.customerIds.optional(),
        customerName: field.customerName.optional(),
        plan: z.enum(PLANS).meta({ title: 'Plan' }).optional(),
        region: z.enum(['North America', 'Europe', 'Asia Pacific']).meta({ title: 'Region' }).optional(),
      }),
      output: z.object({
        customerIds: field.customerIds,
        customerId: field.customerId
          .meta({ description: 'Set when exactly one customer matched.' })
          .optional(),
      }),
      answer({ customerIds, customerName, ...filters }, { text }) {
        // Asked whether one customer is on a plan, its profile answers better than an empty list.
        const { plan, region } = customerName ? { plan: undefined, region: undefined } : filters;
        const named = customerName ? customersIn(customerName) : CUSTOMERS;
        if (named.length === 0) throw new Declined(`There is no customer named ${customerName}.`);
        const month = customerName ? undefined : RENEWING_IN.exec(text)?.[1]?.toLowerCase();
        const found = named.filter(
          (customer) =>
            (customerIds?.includes(customer.id) ?? true) &&
            customer.renewalMonth.toLowerCase().startsWith(month ?? '') &&
            (plan ?? customer.plan) === customer.plan &&
            (region ?? customer.region) === customer.region,
        );
        return {
          text: listed(
            `Found ${counted(found.length, plan ? `${plan} customer` : 'customer')}.`,
            found.map(profile),
          ),
          data: {
            customerIds: found.map(({ id }) => id),
            customerId: found.length === 1 ? found[0]?.id : undefined,
          },
        };
      },
    }),
  ],
};
