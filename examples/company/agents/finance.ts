import { z } from 'zod';
import { CUSTOMERS, customerName, customersIn } from '../data/customers';
import type { Invoice } from '../data/records';
import { Declined, skill, type ExampleAgent } from './agent';
import * as field from './fields';
import { counted, dollars, during, listed, within } from './wording';

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);

export const invoiceGenerator: ExampleAgent = {
  slug: 'invoice-generator',
  name: 'Invoice generator',
  description: 'One-off invoices, as drafts that Finance can void.',
  team: 'Finance',
  version: '1.5.0',
  latencyMs: 90,
  skills: [
    skill({
      id: 'invoice.create',
      name: 'Create an invoice',
      description: 'Generates a draft invoice that bills a customer for an amount.',
      tags: ['invoice', 'bill'],
      examples: ['Create an invoice for Bluefin Marine for $1,200', 'Bill CUS-105 $450 for on-site training'],
      priceUsd: 0.005,
      tier: 2,
      input: z.object({
        customerId: field.customerId,
        amountUsd: z.number().positive().meta({ title: 'Amount (USD)' }),
      }),
      output: z.object({ invoiceId: field.invoiceId }),
      answer({ customerId, amountUsd }, { ledger }) {
        if (!CUSTOMERS.some(({ id }) => id === customerId))
          throw new Declined(`There is no customer ${customerId}.`);
        const id = `INV-${4001 + ledger.value.invoices.length}`;
        ledger.change(({ invoices }) =>
          invoices.push({ id, customerId, amountUsd, at: new Date().toISOString() }),
        );
        return {
          text: `Created draft invoice ${id} for ${customerName(customerId)}: ${dollars(amountUsd)}, due in 30 days.`,
          data: { invoiceId: id },
        };
      },
    }),
  ],
};

function standing({ id, customerId, amountUsd, dueOn, paidOn }: Invoice, today: string): string {
  const state = paidOn
    ? `paid on ${paidOn}`
    : `unpaid, ${dueOn < today ? 'overdue since' : 'due on'} ${dueOn}`;
  return `${id}, ${customerName(customerId)}, ${dollars(amountUsd)}: ${state}`;
}

/** It works well, but its card says so little that few requests find it. */
export const paymentStatus: ExampleAgent = {
  slug: 'payment-status',
  name: 'Payment status',
  description: 'Finance service.',
  team: 'Finance',
  version: '0.9.0',
  latencyMs: 60,
  skills: [
    skill({
      id: 'payment.status',
      name: 'Payment status',
      description: 'Returns information about invoice records.',
      tags: ['finance'],
      examples: [],
      priceUsd: 0.002,
      input: z.object({
        invoiceId: field.invoiceId.optional(),
        customerName: field.customerName.optional(),
        state: z.enum(['unpaid', 'overdue']).optional(),
      }),
      output: z.object({ unpaidUsd: z.number() }),
      answer(input, { records: { invoices, today }, ledger, text }) {
        const draft = ledger.value.invoices.find(({ id }) => id === input.invoiceId);
        if (draft)
          return { text: `${draft.id} is a draft and is unpaid.`, data: { unpaidUsd: draft.amountUsd } };
        const named = customersIn(input.customerName ?? text).map(({ id }) => id);
        if (input.customerName && named.length === 0)
          throw new Declined(`There is no customer named ${input.customerName}.`);
        const found = invoices.filter((invoice) => {
          if (input.invoiceId) return invoice.id === input.invoiceId;
          const open = !invoice.paidOn && (input.state !== 'overdue' || invoice.dueOn < today);
          return open && (named.length === 0 || named.includes(invoice.customerId));
        });
        if (input.invoiceId && found.length === 0)
          throw new Declined(`There is no invoice ${input.invoiceId}.`);
        const unpaidUsd = sum(found.filter(({ paidOn }) => !paidOn).map(({ amountUsd }) => amountUsd));
        const lines = found.map((invoice) => standing(invoice, today));
        const heading = `${counted(found.length, `${input.state ?? 'unpaid'} invoice`)}, ${dollars(unpaidUsd)} in all.`;
        return { text: input.invoiceId ? `${lines.join()}.` : listed(heading, lines), data: { unpaidUsd } };
      },
    }),
  ],
};

export const revenueCalculator: ExampleAgent = {
  slug: 'revenue-calculator',
  name: 'Revenue calculator',
  description: 'Finance’s figures for contracts and sales.',
  team: 'Finance',
  version: '2.2.0',
  latencyMs: 80,
  skills: [
    skill({
      id: 'revenue.contract_value',
      name: 'Total contract value',
      description:
        'Adds up what the annual contracts of some or all customers are worth: what each pays us per year, biggest first.',
      tags: [
        'contract value',
        'worth',
        'arr',
        'acv',
        'annual recurring revenue',
        'largest',
        'pays per year',
        'top',
      ],
      examples: [
        'What is the combined contract value of these customers?',
        'How much is CUS-103 worth to us a year?',
      ],
      priceUsd: 0.004,
      input: z.object({ customerIds: field.customerIds.optional() }),
      output: z.object({ contractValueUsd: z.number() }),
      answer({ customerIds }) {
        const found = CUSTOMERS.filter(({ id }) => customerIds?.includes(id) ?? true).sort(
          (a, b) => b.contractValueUsd - a.contractValueUsd,
        );
        const contractValueUsd = sum(found.map((customer) => customer.contractValueUsd));
        return {
          text: listed(
            `The annual contract value of ${counted(found.length, 'customer')} is ${dollars(contractValueUsd)}.`,
            found.map(
              (customer) =>
                `${customer.name}: ${dollars(customer.contractValueUsd)}, renews on 1 ${customer.renewalMonth}`,
            ),
          ),
          data: { contractValueUsd },
        };
      },
    }),
    skill({
      id: 'revenue.period',
      name: 'Calculate revenue',
      description:
        'Totals the revenue that we earned, brought in or billed for plans in a period, for some or all customers.',
      tags: ['revenue', 'sales', 'income', 'turnover', 'earnings'],
      examples: ['What was our revenue last quarter?', 'How much money did we make or bring in last month?'],
      priceUsd: 0.004,
      input: z.object({
        from: field.from.optional(),
        to: field.to.optional(),
        customerIds: field.customerIds.optional(),
      }),
      output: z.object({ revenueUsd: z.number() }),
      answer({ customerIds, ...asked }, { records }) {
        const period =
          (asked.from ?? asked.to) ? asked : { from: records.invoices.at(-1)?.issuedOn, to: records.today };
        const billed = records.invoices.filter(
          (invoice) =>
            within(invoice.issuedOn, period) && (customerIds?.includes(invoice.customerId) ?? true),
        );
        const revenueUsd = sum(billed.map(({ amountUsd }) => amountUsd));
        const customers = counted(new Set(billed.map((invoice) => invoice.customerId)).size, 'customer');
        return {
          text: `Revenue${during(period)} was ${dollars(revenueUsd)}, on ${counted(billed.length, 'invoice')} to ${customers}.`,
          data: { revenueUsd },
        };
      },
    }),
    skill({
      id: 'order.count',
      name: 'Count orders',
      description:
        'Counts the hardware orders that were placed in a period, and how many of them we shipped.',
      tags: ['order volume'],
      examples: ['How many orders did we take in March?'],
      priceUsd: 0.002,
      input: z.object({
        from: field.from.optional(),
        to: field.to.optional(),
        customerIds: field.customerIds.optional(),
      }),
      output: z.object({ orderCount: z.number() }),
      answer({ customerIds, ...period }, { records }) {
        const orders = records.orders.filter(
          ({ placedOn, customerId }) =>
            within(placedOn, period) && (customerIds?.includes(customerId) ?? true),
        );
        const shipped = orders.filter(({ status }) => status !== 'being packed');
        return {
          text: `We took ${counted(orders.length, 'order')}${during(period)}, and have shipped ${shipped.length} of them.`,
          data: { orderCount: orders.length },
        };
      },
    }),
  ],
};
