import { randomBytes } from 'node:crypto';
import { v7 as uuidv7 } from 'uuid';
import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { command } from '../access/command';
import { Refusal, notFound } from '../domain/errors';
import { plainText, type JsonObject } from '../domain/json';
import { endStateSchema } from '../domain/run-status';
import { DEFAULT_USE_CASE } from '../domain/use-case';
import type { Db } from '../platform/database';
import { refusalOfLiteral } from '../platform/network/outbound-address';
import { encrypt } from '../platform/crypto/cipher';
import type { Webhook } from '../platform/generated/client';
import type { Platform } from '../platform/platform';
import { SECRET_PREFIX, callWebhook, targetOf, type Target } from './webhook-call';

const formatSchema = z.enum(['json', 'slack']);

export const newWebhookSchema = z.object({
  name: plainText(100).min(1),
  url: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).max(2000),
  format: formatSchema.default('json'),
  queueKeys: z.array(plainText(64)).max(100).default([]).describe('Empty means every queue'),
  endStates: z
    .array(endStateSchema)
    .max(20)
    .default([])
    .describe('With any, it is told of runs that end so, and not of queues'),
  useCaseKeys: z
    .array(plainText(64))
    .max(100)
    .default([])
    .describe('Of those runs. Empty means every use case'),
});

export const webhookChangeSchema = newWebhookSchema.extend({
  id: z.uuid(),
  url: newWebhookSchema.shape.url.optional().describe('Left out, it stays as it is'),
});

type Subjects = Pick<Webhook, 'queueKeys' | 'endStates' | 'useCaseKeys'>;

/** The full address is never shown again: a Slack address is itself a credential. */
export const webhookSchema = z.object({
  id: z.string(),
  name: z.string(),
  host: z.string(),
  format: formatSchema,
  queueKeys: z.array(z.string()),
  endStates: z.array(endStateSchema),
  useCaseKeys: z.array(z.string()),
  lastAttemptAt: z.string().nullable(),
  lastError: z.string().nullable(),
});

export async function listWebhooks(caller: Caller): Promise<z.infer<typeof webhookSchema>[]> {
  demand(caller, 'policy.manage');
  const rows = await caller.platform.db.webhook.findMany({ orderBy: { id: 'asc' } });
  return rows.map((row) =>
    webhookSchema.parse({ ...row, lastAttemptAt: row.lastAttemptAt?.toISOString() ?? null }),
  );
}

/** A misspelt key would make a webhook that is never told of anything. */
async function demandUseCases(db: Db, keys: string[]): Promise<void> {
  const saved = await db.configuration.findMany({
    where: { kind: 'use_case', key: { in: keys } },
    select: { key: true },
  });
  const unknown = keys.find((key) => key !== DEFAULT_USE_CASE && !saved.some((row) => row.key === key));
  if (unknown !== undefined) throw new Refusal('invalid', `There is no use case with the key “${unknown}”.`);
}

async function demandSubjects(db: Db, { queueKeys, endStates, useCaseKeys }: Subjects): Promise<void> {
  if ((endStates.length > 0 ? queueKeys : useCaseKeys).length > 0)
    throw new Refusal('invalid', 'A webhook takes either queueKeys, or endStates with useCaseKeys.');
  await demandUseCases(db, useCaseKeys);
}

/** The columns that hold an address which may be called, and the secret that goes with it. */
function addressed({ keys, config }: Platform, id: string, target: Target): Pick<Webhook, 'host' | 'sealed'> {
  const { host, hostname, username, password } = new URL(target.url);
  if (username || password)
    throw new Refusal(
      'invalid',
      'The address must not hold a user name or password. Check the signature instead.',
    );
  const refusal = refusalOfLiteral(hostname, config.allowedNetworks);
  if (refusal) throw new Refusal('invalid', refusal.message);
  return { host, sealed: encrypt(keys, JSON.stringify(target), id) };
}

const factsOf = ({ host, format, queueKeys, endStates, useCaseKeys }: Webhook): JsonObject => ({
  host,
  format,
  queueKeys,
  endStates,
  useCaseKeys,
});

/** Resolves with the signing secret, which is shown this once. */
export function addWebhook(
  caller: Caller,
  { url, ...webhook }: z.infer<typeof newWebhookSchema>,
): Promise<{ id: string; secret: string }> {
  return command(caller, 'policy.manage', async (tx) => {
    await demandSubjects(tx.db, webhook);
    const [id, secret] = [uuidv7(), SECRET_PREFIX + randomBytes(32).toString('base64')];
    const added = await tx.db.webhook.create({
      data: { ...webhook, ...addressed(caller.platform, id, { url, secret }), id, createdAt: tx.now },
    });
    return {
      result: { id, secret },
      event: await tx.record(`webhook:${id}`, { type: 'webhook.added', data: factsOf(added) }),
    };
  });
}

/** It keeps its secret and its deliveries. One that waits for a retry goes to the new address. */
export function changeWebhook(
  caller: Caller,
  { id, url, ...webhook }: z.infer<typeof webhookChangeSchema>,
): Promise<{ id: string }> {
  const { platform } = caller;
  return command(caller, 'policy.manage', async (tx) => {
    const before = await tx.db.webhook.findUnique({ where: { id } });
    if (!before) throw notFound('webhook');
    await demandSubjects(tx.db, webhook);
    const address = url ? addressed(platform, id, { ...targetOf(platform, before), url }) : {};
    const changed = await tx.db.webhook.update({ where: { id }, data: { ...webhook, ...address } });
    return {
      result: { id },
      event: await tx.record(`webhook:${id}`, { type: 'webhook.changed', data: factsOf(changed) }),
    };
  });
}

export function removeWebhook(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'policy.manage', async (tx) => {
    if ((await tx.db.webhook.deleteMany({ where: { id } })).count === 0) throw notFound('webhook');
    return { result: { id }, event: await tx.record(`webhook:${id}`, { type: 'webhook.removed' }) };
  });
}

/** Sends one notice now, and says what went wrong. */
export async function testWebhook(caller: Caller, id: string): Promise<{ error: string | null }> {
  demand(caller, 'policy.manage');
  const webhook = await caller.platform.db.webhook.findUnique({ where: { id } });
  if (!webhook) throw notFound('webhook');
  const message = {
    kind: 'test' as const,
    text: 'This is a test notice from Signalbox.',
    ...(webhook.endStates.length > 0
      ? { path: '/runs', event: { type: 'run.test', data: {} } }
      : { path: '/queue' }),
  };
  return {
    error: await callWebhook(caller.platform, webhook, {
      id: uuidv7(),
      at: new Date().toISOString(),
      message,
    }),
  };
}
