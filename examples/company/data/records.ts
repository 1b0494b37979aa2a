import type { DateTime } from 'luxon';
import { CUSTOMERS } from './customers';
import { createDice } from './dice';
import { DEVICES } from './products';

export const TICKET_CATEGORIES = ['billing', 'technical', 'shipping', 'access'] as const;
export type TicketCategory = (typeof TICKET_CATEGORIES)[number];

export interface Order {
  id: string;
  customerId: string;
  item: string;
  quantity: number;
  totalUsd: number;
  placedOn: string;
  status: 'being packed' | 'in transit' | 'delayed' | 'delivered';
  shipment: { trackingNumber: string; carrier: string; lastSeenAt: string; arrivesOn: string };
}

export interface Ticket {
  id: string;
  customerId: string;
  category: TicketCategory;
  subject: string;
  status: 'open' | 'closed';
  openedOn: string;
}

export interface Invoice {
  id: string;
  customerId: string;
  amountUsd: number;
  issuedOn: string;
  dueOn: string;
  paidOn: string | null;
}

export interface Records {
  today: string;
  orders: Order[];
  tickets: Ticket[];
  invoices: Invoice[];
}

/** The first orders are for people to try things on. Generated traffic refunds only the others. */
export const RESERVED_ORDERS = 24;
export const ORDER_COUNT = 480;
const PAYMENT_TERM_DAYS = 30;

const SUBJECTS: Record<TicketCategory, string[]> = {
  billing: [
    'Charged twice this month',
    'Wrong seat count on the invoice',
    'Tax number missing on the invoice',
  ],
  technical: [
    'Audio drops in large meetings',
    'Recordings fail to upload',
    'Camera not detected',
    'Calls drop over the VPN',
  ],
  shipping: ['Parcel is late', 'Box arrived damaged', 'Wrong item delivered'],
  access: ['Single sign-on loops', 'Admin is locked out', 'Cannot invite new users'],
};

const day = (date: DateTime): string => date.toFormat('yyyy-MM-dd');

function makeOrders(today: DateTime): Order[] {
  const dice = createDice('orders');
  return Array.from({ length: ORDER_COUNT }, (_, index) => {
    const device = dice.pick(DEVICES);
    const quantity = dice.between(1, 4);
    const recent = index < RESERVED_ORDERS;
    const status = recent
      ? dice.pick(['delivered', 'delivered', 'in transit', 'delayed', 'being packed'] as const)
      : 'delivered';
    const age = status === 'delivered' ? dice.between(7, recent ? 25 : 55) : dice.between(1, 4);
    const placed = today.minus({ days: age });
    return {
      id: `ORD-${1001 + index}`,
      customerId: `CUS-${101 + (index % CUSTOMERS.length)}`,
      item: device.name,
      quantity,
      totalUsd: device.priceUsd * quantity,
      placedOn: day(placed),
      status,
      shipment: {
        trackingNumber: `TRK-${700_001 + index}`,
        carrier: dice.pick(['Swiftline', 'Parcelway']),
        lastSeenAt: dice.pick(['the Rotterdam hub', 'the Memphis hub', 'the Singapore hub']),
        arrivesOn: day(placed.plus({ days: status === 'delayed' ? 11 : 5 })),
      },
    };
  });
}

/** Each quarter has the same tickets whatever the date, so answers about last quarter never change. */
function makeTickets(today: DateTime): Ticket[] {
  const dice = createDice('tickets');
  const thisQuarter = today.startOf('quarter');
  const spans: [start: DateTime, days: number, count: number][] = [
    [thisQuarter.minus({ quarters: 2 }), 89, 14],
    [thisQuarter.minus({ quarters: 1 }), 89, 28],
    [thisQuarter, Math.floor(today.diff(thisQuarter, 'days').days), 10],
  ];
  const tickets = spans.flatMap(([start, days, count]) =>
    Array.from({ length: count }, (_, index) => {
      const category = dice.pick(TICKET_CATEGORIES);
      return {
        customerId: dice.pick(CUSTOMERS).id,
        category,
        subject: dice.pick(SUBJECTS[category]),
        status: dice.next() < (start === thisQuarter ? 0.7 : 0.1) ? ('open' as const) : ('closed' as const),
        openedOn: day(start.plus({ days: Math.round((days * index) / (count - 1)) })),
      };
    }),
  );
  return tickets.map((ticket, index) => ({ id: `TCK-${3001 + index}`, ...ticket }));
}

/** Every customer is billed a twelfth of the contract at the start of each month, for two years back. */
function makeInvoices(today: DateTime): Invoice[] {
  const dice = createDice('invoices');
  return Array.from({ length: 25 }, (_, monthsAgo) => monthsAgo).flatMap((monthsAgo) =>
    CUSTOMERS.map((customer, index) => {
      const issued = today.startOf('month').minus({ months: monthsAgo });
      const paid = issued.plus({ days: dice.between(3, 26) });
      const defaulted = monthsAgo === 2 && index % 5 === 1;
      return {
        id: `INV-${2001 + monthsAgo * CUSTOMERS.length + index}`,
        customerId: customer.id,
        amountUsd: Math.round(customer.contractValueUsd / 12),
        issuedOn: day(issued),
        dueOn: day(issued.plus({ days: PAYMENT_TERM_DAYS })),
        paidOn: paid <= today && !defaulted ? day(paid) : null,
      };
    }),
  );
}

let latest: Records | undefined;

/** The books as they stand on a day. Every date in them is relative to it. */
export function recordsOn(now: DateTime): Records {
  const today = now.startOf('day');
  if (latest?.today !== day(today)) {
    latest = {
      today: day(today),
      orders: makeOrders(today),
      tickets: makeTickets(today),
      invoices: makeInvoices(today),
    };
  }
  return latest;
}
