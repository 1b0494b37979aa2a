import { z } from 'zod';
import { customerName } from '../data/customers';
import type { Order } from '../data/records';
import { Declined, Unclear, skill, type ExampleAgent } from './agent';
import * as field from './fields';
import { refundedOn } from './ledger';
import { counted, dollars, listed } from './wording';

const OWN_ORDERS = { customerId: 'customerId' };

function summary(order: Order): string {
  return `${order.quantity} × ${order.item}, ${dollars(order.totalUsd)}, placed on ${order.placedOn}, ${order.status}`;
}

export const orderLookup: ExampleAgent = {
  slug: 'order-lookup',
  name: 'Order lookup',
  description: 'Read-only access to hardware orders. Customers see only their own.',
  team: 'Support',
  version: '1.6.0',
  latencyMs: 40,
  openToCustomers: true,
  skills: [
    skill({
      id: 'order.lookup',
      name: 'Look up an order',
      description:
        'Shows the details of one order: its items and how many units, total cost, date and status, which customer placed it, and how much has been refunded or is still refundable.',
      tags: ['order', 'order status', 'purchase', 'receipt'],
      examples: [
        'What is the status of order ORD-1001?',
        'What was in order ORD-1013?',
        'Has any money been refunded on ORD-1005?',
      ],
      priceUsd: 0.001,
      bindings: OWN_ORDERS,
      input: z.object({ orderId: field.orderId, customerId: field.customerId.optional() }),
      output: z
        .object({
          orderId: field.orderId,
          customerId: field.customerId,
          totalUsd: z.number().meta({ title: 'Order total (USD)' }),
          refundableAmountUsd: z.number().meta({ title: 'Refundable amount (USD)' }),
        })
        .partial(),
      answer({ orderId, customerId }, { records, ledger }) {
        const order = records.orders.find(({ id }) => id === orderId);
        // Another customer's order reads exactly like one that does not exist.
        if (!order || order.customerId !== (customerId ?? order.customerId)) {
          throw new Declined(`There is no order ${orderId}${customerId ? ' on this account' : ''}.`);
        }
        const refunded = refundedOn(ledger, orderId);
        return {
          text: `Order ${orderId} for ${customerName(order.customerId)}: ${summary(order)} (tracking number ${order.shipment.trackingNumber}, ${order.status === 'delivered' ? 'arrived' : 'due'} on ${order.shipment.arrivesOn}). Refunded so far: ${dollars(refunded)}.`,
          data: {
            orderId,
            customerId: order.customerId,
            totalUsd: order.totalUsd,
            refundableAmountUsd: Math.round((order.totalUsd - refunded) * 100) / 100,
          },
          sources: [{ id: orderId, title: `Order ${orderId}`, date: order.placedOn }],
        };
      },
    }),
    skill({
      id: 'order.list',
      name: 'List orders',
      description: 'Lists the recent orders of one customer: what they have bought, newest first.',
      tags: ['orders', 'order history', 'purchases'],
      examples: ['Show my recent orders', 'What has CUS-103 ordered?'],
      priceUsd: 0.001,
      bindings: OWN_ORDERS,
      input: z.object({ customerId: field.customerId }),
      output: z.object({ orderIds: z.array(field.orderId) }),
      answer({ customerId }, { records }) {
        const orders = records.orders
          .filter((order) => order.customerId === customerId)
          .sort((a, b) => b.placedOn.localeCompare(a.placedOn));
        return {
          text: listed(
            `${customerName(customerId)} has ${counted(orders.length, 'order')}.`,
            orders.map((order) => `${order.id}: ${summary(order)}`),
          ),
          data: { orderIds: orders.map(({ id }) => id) },
        };
      },
    }),
  ],
};

export const orderManagement: ExampleAgent = {
  slug: 'order-management',
  name: 'Order management',
  description: 'Changes to orders that move money. For staff only.',
  team: 'Support',
  version: '4.2.0',
  latencyMs: 120,
  skills: [
    skill({
      id: 'order.refund',
      name: 'Refund an order',
      description: 'Refunds all or part of an order to the customer’s original card or payment method.',
      tags: ['refund', 'reimburse', 'credit', 'money back'],
      examples: [
        'Refund $40 on order ORD-1002, the headset arrived scratched',
        'Give the customer their money back for ORD-1005',
      ],
      priceUsd: 0.01,
      tier: 3,
      input: z.object({
        orderId: field.orderId,
        customerId: field.customerId.meta({
          title: 'Customer',
          description: 'Who is paid: the order’s own customer.',
        }),
        amountUsd: z
          .number()
          .positive()
          .meta({ title: 'Amount (USD)', description: 'At most the refundable amount.' }),
        reason: z.string().meta({ title: 'Reason' }).optional(),
      }),
      output: z.object({ refundId: z.string(), refundedUsd: z.number() }),
      answer({ orderId, customerId, amountUsd }, { records, ledger }) {
        const order = records.orders.find(({ id }) => id === orderId);
        if (order?.customerId !== customerId) throw new Declined(`${customerId} has no order ${orderId}.`);
        const left = Math.round((order.totalUsd - refundedOn(ledger, orderId)) * 100) / 100;
        if (amountUsd > left)
          throw new Declined(`Only ${dollars(left)} of ${orderId} can still be refunded.`);
        const id = `REF-${5001 + ledger.value.refunds.length}`;
        ledger.change(({ refunds }) =>
          refunds.push({ id, orderId, customerId, amountUsd, at: new Date().toISOString() }),
        );
        return {
          text: `Refunded ${dollars(amountUsd)} on order ${orderId} to ${customerName(customerId)}. The reference is ${id}.`,
          data: { refundId: id, refundedUsd: amountUsd },
        };
      },
    }),
  ],
};

export const shipmentStatus: ExampleAgent = {
  slug: 'shipment-status',
  name: 'Shipment status',
  description: 'Live tracking from the carriers.',
  team: 'Logistics',
  version: '2.3.0',
  latencyMs: 50,
  instances: 3,
  skills: [
    skill({
      id: 'shipment.status',
      name: 'Track a shipment',
      description:
        'Says where a package is, whether it has shipped, is delayed or was delivered, which carrier has it and when it will arrive.',
      tags: ['shipment', 'tracking', 'delivery', 'parcel', 'package', 'courier', 'eta', 'late', 'dispatched'],
      examples: [
        'Where is order ORD-1004?',
        'When will TRK-700009 arrive?',
        'Has ORD-1010 left the warehouse yet?',
      ],
      priceUsd: 0.002,
      input: z.object({ orderId: field.orderId.optional(), trackingNumber: field.trackingNumber.optional() }),
      output: z.object({ deliveryStatus: z.string(), carrier: z.string(), arrivesOn: z.iso.date() }),
      answer(input, { records, text }) {
        // The reply to its question arrives as text.
        const orderId = input.orderId ?? text.match(/\b\d{4}\b/)?.[0].replace(/^/, 'ORD-');
        const trackingNumber = input.trackingNumber ?? text.match(/\b\d{6}\b/)?.[0].replace(/^/, 'TRK-');
        if (!orderId && !trackingNumber)
          throw new Unclear('What is the order number or the tracking number?');
        const order = records.orders.find(
          ({ id, shipment }) => id === orderId || shipment.trackingNumber === trackingNumber,
        );
        if (!order) throw new Declined(`There is no shipment for ${orderId ?? trackingNumber}.`);
        const { carrier, arrivesOn, lastSeenAt } = order.shipment;
        const place = order.status === 'being packed' ? 'our warehouse' : lastSeenAt;
        const news =
          order.status === 'delivered'
            ? `was delivered on ${arrivesOn}`
            : `is ${order.status}, was last seen at ${place} and should arrive on ${arrivesOn}`;
        return {
          text: `Order ${order.id} (${carrier}, ${order.shipment.trackingNumber}) ${news}.`,
          data: { deliveryStatus: order.status, carrier, arrivesOn },
        };
      },
    }),
  ],
};
