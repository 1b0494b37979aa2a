import { z } from 'zod';
import { CUSTOMERS } from '../data/customers';

// The company's shared vocabulary. Teams that use one name for one thing get their agents chained for free.

function identifier(prefix: string, digits: number, title: string, example: number): z.ZodString {
  return z
    .string()
    .regex(new RegExp(`^${prefix}-\\d{${digits}}$`))
    .meta({ title, examples: [`${prefix}-${example}`] });
}

export const orderId = identifier('ORD', 4, 'Order', 1001);
export const customerId = identifier('CUS', 3, 'Customer', 101);
export const invoiceId = identifier('INV', 4, 'Invoice', 2001);
export const ticketId = identifier('TCK', 4, 'Ticket', 3001);
export const trackingNumber = identifier('TRK', 6, 'Tracking number', 700_001);

export const customerIds = z.array(customerId).meta({ title: 'Customers' });

/** For cards that only staff can read, since it lists the accounts. */
export const customerName = z.string().meta({
  title: 'Customer name',
  description: 'The name of an account, or its first word.',
  examples: CUSTOMERS.map(({ name }) => name),
});

export const from = z.iso.date().meta({ title: 'From', description: 'The first day of the period.' });
export const to = z.iso.date().meta({ title: 'To', description: 'The last day of the period.' });

export const urgency = z
  .enum(['normal', 'urgent'])
  .meta({ title: 'Urgency', description: 'As triage rated it.' });

export const articles = z
  .array(
    z.object({
      id: z.string(),
      title: z.string(),
      body: z.string(),
      facts: z.record(z.string(), z.string()).optional(),
    }),
  )
  .meta({ title: 'Articles', description: 'Articles from the knowledge base, best first.' });
