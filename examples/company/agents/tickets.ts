import { z } from 'zod';
import { customerName, customersIn } from '../data/customers';
import { TICKET_CATEGORIES, type TicketCategory } from '../data/records';
import { SYSTEMS } from '../data/systems';
import { skill, type ExampleAgent } from './agent';
import * as field from './fields';
import { counted, during, listed, within } from './wording';

const category = z.enum(TICKET_CATEGORIES).meta({ title: 'Category' });

const SIGNS: [TicketCategory, RegExp][] = [
  ['billing', /invoice|\bbill|charge|refund|payment/i],
  ['shipping', /parcel|package|deliver|shipment|courier/i],
  ['access', /password|log ?in|sign[ -]?(in|on)|locked out|invite|permission/i],
];
const HURRY =
  /urgent|asap|right now|immediately|\bminutes?\b|\bmins?\b|\bhour\b|about to|shortly|soon|deadline/i;

export const ticketClassifier: ExampleAgent = {
  slug: 'ticket-classifier',
  name: 'Ticket classifier',
  description: 'First-line triage for the help desk.',
  team: 'Support',
  version: '2.1.0',
  latencyMs: 40,
  skills: [
    skill({
      id: 'ticket.classify',
      name: 'Classify a ticket',
      description:
        'Reads an incoming message and labels it with the type of issue, a category, a priority and what it affects, so that it can be routed to the team or queue that should handle it.',
      tags: ['triage', 'classify', 'categorise', 'categorize', 'priority', 'urgency', 'route', 'department'],
      examples: [
        'Classify this ticket: “I was charged twice”',
        'Triage this message and tell me how urgent it is',
        'Is this billing, shipping, access or technical? “My card was declined”',
      ],
      priceUsd: 0.002,
      input: z.object({
        message: z.string().meta({ title: 'Message', description: 'In the sender’s words.' }),
      }),
      output: z.object({
        category,
        urgency: field.urgency,
        affectedSystem: z.string().meta({ title: 'Affected system' }),
      }),
      answer({ message }) {
        const signed = SIGNS.find(([, signs]) => signs.test(message))?.[0];
        const system = SYSTEMS.find(({ signs }) => signs.test(message))?.name;
        const data = {
          category: signed ?? 'technical',
          urgency: HURRY.test(message) ? ('urgent' as const) : ('normal' as const),
          affectedSystem: system ?? 'Unknown',
        };
        return {
          text: `Category: ${data.category}. Urgency: ${data.urgency}.${system ? ` Affects: ${system}.` : ''}`,
          data,
          confidence: (signed ?? system) ? 0.93 : 0.55,
        };
      },
    }),
  ],
};

const SUBJECTS: Record<string, RegExp> = {
  ...Object.fromEntries(SYSTEMS.map(({ name, signs }) => [name, signs])),
  Printer: /print/i,
  Audio: /audio/i,
  Recordings: /recording/i,
  Camera: /camera/i,
};

function isAbout(subject: string, wanted = ''): boolean {
  const signs = Object.entries(SUBJECTS).find(([name]) => name === wanted)?.[1];
  return signs?.test(subject) ?? subject.toLowerCase().includes(wanted.toLowerCase());
}

export const ticketSearch: ExampleAgent = {
  slug: 'ticket-search',
  name: 'Ticket search',
  description: 'The help desk’s record of what customers have reported.',
  team: 'Support',
  version: '1.4.0',
  latencyMs: 70,
  skills: [
    skill({
      id: 'ticket.search',
      name: 'Search tickets',
      description:
        'Lists and counts the support tickets that customers raised, filed or opened, by category, status and period, and says who raised them.',
      tags: [
        'tickets',
        'support cases',
        'complaints',
        'complained',
        'reported issues',
        'support queue',
        'backlog',
      ],
      examples: [
        'How many shipping tickets were raised last month?',
        'Show the open tickets for Juniper Legal',
      ],
      priceUsd: 0.003,
      input: z.object({
        ticketId: field.ticketId.optional(),
        category: category.optional(),
        subject: z
          .string()
          .meta({ title: 'Subject', examples: Object.keys(SUBJECTS) })
          .optional(),
        status: z.enum(['open', 'closed']).meta({ title: 'Status' }).optional(),
        customerName: field.customerName.optional(),
        customerIds: field.customerIds.optional(),
        from: field.from.optional(),
        to: field.to.optional(),
      }),
      output: z.object({ ticketIds: z.array(field.ticketId), customerIds: field.customerIds }),
      answer(input, { records, text }) {
        const named = customersIn(input.customerName ?? text).map(({ id }) => id);
        const anyCustomer = named.length === 0 && !input.customerName;
        const tickets = records.tickets
          .filter((ticket) =>
            input.ticketId
              ? ticket.id === input.ticketId
              : (input.category ?? ticket.category) === ticket.category &&
                (input.status ?? ticket.status) === ticket.status &&
                isAbout(ticket.subject, input.subject) &&
                (anyCustomer || named.includes(ticket.customerId)) &&
                (input.customerIds?.includes(ticket.customerId) ?? true) &&
                within(ticket.openedOn, input),
          )
          .reverse();
        const kind = [input.status, input.category, 'ticket'].filter(Boolean).join(' ');
        const lines = tickets.map(
          (ticket) =>
            `${ticket.id}, ${customerName(ticket.customerId)}: ${ticket.subject} (${ticket.category}, ${ticket.status}, ${ticket.openedOn})`,
        );
        const whose = input.customerName ? ` for ${input.customerName}` : '';
        const about = input.subject ? ` about ${input.subject}` : '';
        return {
          text: listed(`Found ${counted(tickets.length, kind)}${about}${whose}${during(input)}.`, lines),
          data: {
            ticketIds: tickets.map(({ id }) => id),
            customerIds: [...new Set(tickets.map((ticket) => ticket.customerId))],
          },
        };
      },
    }),
  ],
};
