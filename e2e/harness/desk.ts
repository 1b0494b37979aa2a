import { expect, type Page } from '@playwright/test';
import type { Installation } from './installation';

const REFUND = {
  steps: [
    { id: 'lookup', capability: 'order.lookup' },
    { id: 'refund', capability: 'order.refund', after: ['lookup'] },
  ],
};

/** A use case and a queue of one test's own in the shared demo, worked by the Support team. */
export async function openDesk(
  demo: Pick<Installation, 'rest'>,
  key: string,
  { queue = {}, rules = {}, useCase = {} } = {},
) {
  async function send(method, path, body = undefined) {
    const reply = await demo.rest(method, path, body);
    expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
    return reply.body;
  }
  const support = (await send('GET', '/teams')).items.find(({ name }) => name === 'Support');
  await send('PUT', `/use-cases/${key}`, { name: key, ...useCase });
  await send('PUT', `/queues/${key}`, { name: key, teamIds: [support.id], seedRate: 0, ...queue });
  const routing = (rules.routing ?? []).map((rule) => ({ queue: key, ...rule }));
  await send('PUT', `/review-rules/${key}`, { rules: { ...rules, routing, defaultQueue: key } });

  /** Resolves with the run once it has ended or waits. */
  async function start(body) {
    const { id } = await send('POST', '/runs', { useCase: key, ...body });
    return send('GET', `/runs/${id}?waitSeconds=30`);
  }
  return {
    path: `/queue?queue=${key}`,
    send,
    start,
    refund: (orderId: string, amountUsd: number) =>
      start({
        request: `Refund $${amountUsd} on order ${orderId}`,
        input: { orderId, amountUsd },
        plan: REFUND,
      }),
    statusOf: async ({ id }) => (await send('GET', `/runs/${id}`)).status,
  };
}

/** Resolves once the open item shows this text and can be decided. */
export async function expectInHand(page: Page, text: string | RegExp) {
  await expect(page.getByRole('article')).toContainText(text);
  await expect(page.getByRole('group', { name: 'Decision' }).getByRole('button').first()).toBeEnabled();
}
