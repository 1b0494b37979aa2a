import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { afterAll, describe, expect, it } from 'vitest';
import { serve } from '../testing/loopback';
import { decide, noticesOf, useDesks } from '../testing/reviews';
import { useSignalbox } from '../testing/signalbox';
import { mailSettings } from './mail';

const mailbox = [];
const refuseOnce = new Set();
const smtp = new SMTPServer({
  authOptional: true,
  disableReverseLookup: true,
  disabledCommands: ['STARTTLS'],
  onRcptTo: ({ address }, _session, done) =>
    done(refuseOnce.delete(address) ? Object.assign(new Error('Try later'), { responseCode: 451 }) : null),
  async onData(stream, { envelope }, done) {
    // Undoes quoted-printable, as a mail reader would.
    const raw = (await text(stream)).replaceAll('=\r\n', '').replaceAll('=3D', '=');
    mailbox.push({ to: envelope.rcptTo[0].address, raw });
    done();
  },
});
await once(smtp.listen(0, '127.0.0.1'), 'listening');
afterAll(() => smtp.close());

const box = useSignalbox({
  SIGNALBOX_SMTP_URL: `smtp://127.0.0.1:${smtp.server.address().port}`,
  SIGNALBOX_MAIL_FROM: 'Signalbox <signalbox@example.com>',
});
const newDesk = useDesks(box);
const mailTo = (address) => mailbox.filter(({ to }) => to === address);

describe('e-mail', () => {
  it('is retried, links to the item, holds no content, and can be switched off', async () => {
    const desk = await newDesk();
    await desk.person('reviewer', { email: 'busy@example.com' });
    const quiet = await desk.person('reviewer', { email: 'quiet@example.com' });
    const asker = await desk.person('requester', { email: 'asker@example.com' });
    await quiet.api.notices.savePreferences.mutate({ email: false });
    refuseOnce.add('busy@example.com');
    const { id, runId, orderId } = await desk.refund({ as: asker });

    await expect.poll(() => mailTo('busy@example.com')).toHaveLength(1);
    const [{ raw }] = mailTo('busy@example.com');
    expect(raw).toContain(`${box.url}/queue?item=${id}`);
    expect(raw).not.toContain(orderId);
    expect([refuseOnce.size, mailTo('quiet@example.com').length, (await noticesOf(quiet)).length]).toEqual([
      0, 0, 1,
    ]);

    await decide(desk.reviewer, id);
    await expect.poll(() => mailTo('asker@example.com')[0]?.raw).toContain(`/runs/${runId}`);
  });

  it.each([
    [{ SIGNALBOX_SMTP_URL: 'mail.example.com' }, /SIGNALBOX_SMTP_URL must be an address/],
    [{ SIGNALBOX_SMTP_URL: 'smtp://mail.example.com' }, /SIGNALBOX_MAIL_FROM must be set/],
  ])('names the setting that is wrong in %j', (environment, message) => {
    expect(() => mailSettings({ config: { environment } })).toThrow(message);
  });
});

describe('a webhook', () => {
  async function receiver(format, queueKeys, failures = 0) {
    const calls = [];
    const url = await serve(({ headers }, response, body) =>
      response.writeHead(calls.push({ headers, body }) > failures ? 204 : 503).end(),
    );
    const added = await box.admin.api.notices.addWebhook.mutate({
      name: format,
      url: `${url}/T0/private`,
      format,
      queueKeys,
    });
    return { ...added, calls };
  }

  it('becomes a dead letter after five tries, with pauses that grow', async () => {
    const desk = await newDesk();
    const { calls } = await receiver('json', [desk.key], Infinity);
    await desk.refund();
    const pauses = [];
    await expect
      .poll(async () => {
        const { rows } = await box.platform.pool.query(`
          UPDATE pgboss.job j SET start_after = now() FROM pgboss.job old
          WHERE old.id = j.id AND j.name = 'delivery' AND j.state = 'retry' AND j.start_after > now() + interval '61 s'
          RETURNING round(extract(epoch FROM old.start_after - now()) / 60)::int AS minutes`);
        pauses.push(...rows.map(({ minutes }) => minutes));
        if (calls.length === 2)
          await box.platform.pool.query(
            `UPDATE pgboss.job SET start_after = now() WHERE name = 'delivery' AND state = 'retry' AND retry_count = 1`,
          );
        return (await box.admin.api.runs.deadLetters.query()).items;
      })
      .toMatchObject([{ kind: 'delivery', failures: 5 }]);
    expect([calls.length, pauses.map((minutes) => Math.round(minutes / 15))]).toEqual([5, [1, 8]]);
  });

  it('is signed, retried under one id, and hears only of its own queues', async () => {
    const [desk, other] = [await newDesk(), await newDesk()];
    const { calls, secret } = await receiver('json', [desk.key], 1);
    await other.refund();
    const { id } = await desk.refund();
    await expect.poll(() => calls).toHaveLength(2);

    const { headers, body } = calls[1];
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
    expect(headers['webhook-signature']).toBe(
      `v1,${createHmac('sha256', Buffer.from(secret.slice(6), 'base64'))
        .update(signed)
        .digest('base64')}`,
    );
    expect(calls[0].headers['webhook-id']).toBe(headers['webhook-id']);
    expect(JSON.parse(body)).toEqual({
      type: 'review.opened',
      timestamp: expect.any(String),
      data: {
        id: headers['webhook-id'],
        queue: desk.key,
        text: `Approval in ${desk.key} waits for a reviewer.`,
        url: `${box.url}/queue?item=${id}`,
      },
    });
    expect(JSON.stringify(await box.admin.api.notices.webhooks.query())).not.toMatch(/private|whsec_/);
  });

  it('speaks Slack’s form, in which a queue’s name stays text', async () => {
    const desk = await newDesk({ queue: { name: '<!channel> R&D @all [a](b)' } });
    const { calls } = await receiver('slack', [desk.key]);
    const { id } = await desk.refund();
    await expect.poll(() => calls).toHaveLength(1);
    expect(JSON.parse(calls[0].body)).toEqual({
      text: `Approval in &lt;!channel&gt; R&amp;D @\u200ball [a]\u200b(b) waits for a reviewer. <${box.url}/queue?item=${id}|Open in Signalbox>`,
    });
  });

  it('is changed in place, and keeps its secret, and its address unless given another', async () => {
    const { id, secret, calls } = await receiver('json', ['none']);
    const change = (body) => box.admin.rest('PUT', `/webhooks/${id}`, { name: 'Renamed', ...body });
    const test = () => box.admin.api.notices.testWebhook.mutate({ id });
    expect((await change({ queueKeys: ['other'] })).status).toBe(200);
    expect((await change({ url: 'http://user:word@127.0.0.1/' })).status).toBe(400);
    expect((await change({ endStates: ['failed'], useCaseKeys: ['misspelt'] })).status).toBe(400);
    await test();
    expect(calls).toHaveLength(1);

    const moved = [];
    const url = await serve(({ headers }, response, body) =>
      response.end(void moved.push({ headers, body })),
    );
    await change({ url, queueKeys: ['other'] });
    await test();
    const [{ headers, body }] = moved;
    const mac = createHmac('sha256', Buffer.from(secret.slice(6), 'base64'));
    mac.update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`);
    expect([calls.length, headers['webhook-signature']]).toEqual([1, `v1,${mac.digest('base64')}`]);
    expect((await box.admin.api.notices.webhooks.query()).items.at(-1)).toMatchObject({
      id,
      name: 'Renamed',
      host: new URL(url).host,
      queueKeys: ['other'],
    });
  });

  it('can be tested, and shows why its last attempt failed', async () => {
    const { id } = await receiver('json', ['none'], 1);
    expect((await box.admin.api.notices.testWebhook.mutate({ id })).error).toMatch(/HTTP 503/);
    expect((await box.admin.api.notices.webhooks.query()).items.at(-1).lastError).toMatch(/HTTP 503/);
    expect(await box.admin.api.notices.testWebhook.mutate({ id })).toEqual({ error: null });
  });
});

it('lets each person read and clear their own notices only', async () => {
  const desk = await newDesk();
  await desk.refund();
  await desk.refund();
  const page = await desk.reviewer.api.notices.list.query({ limit: 1 });
  expect((await desk.reviewer.api.notices.list.query({ cursor: page.nextCursor })).items).toHaveLength(1);
  expect(await desk.lead.api.notices.markRead.mutate({ ids: [page.items[0].id] })).toEqual({ count: 0 });
  expect(await desk.reviewer.api.notices.markRead.mutate({})).toEqual({ count: 2 });
  expect([page.unread, (await desk.lead.api.notices.list.query({})).unread]).toEqual([2, 2]);
});
