import { v7 as uuidv7 } from 'uuid';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { notFound, Refusal } from '../../domain/errors';
import { plainText } from '../../domain/json';
import { modelNameSchema, modelPriceSchema, targetsIn, upstreamKindSchema } from '../../domain/model-route';
import { providerOfKey } from '../../domain/providers';
import { encrypt } from '../../platform/crypto/cipher';
import { lockName, type Tx } from '../../platform/transaction';
import { latestRelease, readConfiguration, saveConfiguration } from '../../policy/configuration';
import { readRollout } from '../../policy/rollout';
import { ROUTES } from '../routes';
import { upstreamStream, type Upstream } from '../upstreams';
import { defaultRoutes } from './default-routes';
import { probe } from './test-upstream';

const baseUrlSchema = plainText(500)
  .pipe(z.url({ protocol: /^https?$/, error: 'must be an http or https address' }))
  .refine(
    (url) => !/^[^/]*\/\/[^/]*@|#/.test(url),
    'must hold no password or fragment; put the key in its own field',
  );

const fields = {
  name: plainText(100).min(1).optional(),
  baseUrl: baseUrlSchema.optional(),
  key: z
    .string()
    .trim()
    .regex(/^[!-~]{1,4000}$/, 'must have no spaces or accents')
    .optional(),
  selfHosted: z.boolean().optional(),
};

export const newUpstreamSchema = z.strictObject({
  ...fields,
  kind: upstreamKindSchema.optional(),
  /** For a server that cannot list what it serves, such as Azure with its deployments. */
  models: z.array(modelNameSchema).max(20).default([]),
});
export const upstreamChangeSchema = z.strictObject({
  ...fields,
  id: z.uuid(),
  prices: z.array(modelPriceSchema).max(500).optional(),
});

/** Upstreams and routes refer to each other, so their writers take turns. */
export const lockModels = (tx: Tx): Promise<void> => lockName(tx, 'release');

async function demandFreeName(tx: Tx, { id, name }: { id: string; name?: string }): Promise<void> {
  if (name && (await tx.db.upstream.count({ where: { name, id: { not: id } } })))
    throw new Refusal('conflict', `Another upstream is named “${name}”.`);
}

function upstreamOf(input: z.infer<typeof newUpstreamSchema>): Upstream {
  const provider = input.baseUrl ? undefined : providerOfKey(input.key ?? '');
  const baseUrl = input.baseUrl ?? provider?.baseUrl;
  if (!baseUrl) throw new Refusal('invalid', 'baseUrl: is needed, because the key does not show whose it is');
  return {
    id: uuidv7(),
    baseUrl,
    key: input.key ?? null,
    selfHosted: input.selfHosted ?? false,
    name: input.name ?? provider?.name ?? new URL(baseUrl).host,
    kind: input.kind ?? provider?.kind ?? 'compatible',
    overrides: new Map(),
  };
}

/** Tests an upstream, saves it, and makes those of the default routes that do not exist yet. */
export async function addUpstream(
  caller: Caller,
  input: z.infer<typeof newUpstreamSchema>,
): Promise<{ id: string; routes: string[] }> {
  demand(caller, 'models.manage');
  const upstream = upstreamOf(input);
  const { id, name, kind, baseUrl, selfHosted, key } = upstream;
  const test = await probe(caller.platform, upstream);
  if (test.error && input.models.length === 0) throw new Refusal('invalid', test.error);
  // Azure lists the models that could be deployed, not those that are.
  const models = input.models.length > 0 || kind === 'azure' ? input.models : test.models;

  return command(caller, 'models.manage', async (tx) => {
    await lockModels(tx);
    await demandFreeName(tx, upstream);
    await tx.db.upstream.create({
      data: {
        id,
        name,
        kind,
        baseUrl,
        selfHosted,
        models,
        createdAt: tx.now,
        testedAt: tx.now,
        testError: test.error,
        sealedKey: key ? encrypt(tx.platform.keys, key, upstreamStream(id)) : null,
      },
    });
    tx.hint('policy');
    const data = { kind, host: new URL(baseUrl).host, selfHosted };
    const event = await tx.record(upstreamStream(id), { type: 'upstream.added', data });
    const existing = await readConfiguration(tx.db, ROUTES, await latestRelease(tx.db));
    const missing = [...defaultRoutes(upstream, models)].filter(([route]) => !existing.has(route));
    for (const [route, body] of missing)
      await saveConfiguration(tx, ROUTES, { key: route, body, authorId: caller.principal.id });
    return { result: { id, routes: missing.map(([route]) => route) }, event };
  });
}

export function changeUpstream(
  caller: Caller,
  { id, key, ...change }: z.infer<typeof upstreamChangeSchema>,
): Promise<{ id: string }> {
  return command(caller, 'models.manage', async (tx) => {
    await lockModels(tx);
    const before = await tx.db.upstream.findUnique({ where: { id } });
    if (!before) throw notFound('upstream');
    await demandFreeName(tx, { id, name: change.name });
    const address = new URL(change.baseUrl ?? before.baseUrl);
    if (before.sealedKey && !key && address.origin !== new URL(before.baseUrl).origin)
      throw new Refusal('invalid', 'Enter the key again: a stored key is never sent to a new host.');
    const sealedKey = key ? encrypt(tx.platform.keys, key, upstreamStream(id)) : undefined;
    await tx.db.upstream.update({ where: { id }, data: { ...change, sealedKey } });
    tx.hint('policy');
    const data = {
      host: address.host,
      newKey: Boolean(key),
      selfHosted: change.selfHosted,
      prices: change.prices,
    };
    return { result: { id }, event: await tx.record(upstreamStream(id), { type: 'upstream.changed', data }) };
  });
}

export function removeUpstream(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'models.manage', async (tx) => {
    await lockModels(tx);
    const routes = await readConfiguration(tx.db, ROUTES, await latestRelease(tx.db));
    const live = await readConfiguration(tx.db, ROUTES, (await readRollout(tx.db)).live);
    const user = [...routes.values(), ...live.values()].find(({ body }) =>
      targetsIn(body).some(({ upstreamId }) => upstreamId === id),
    );
    if (user)
      throw new Refusal('conflict', `The route “${user.key}” uses this upstream. Change or remove it first.`);
    if ((await tx.db.upstream.deleteMany({ where: { id } })).count === 0) throw notFound('upstream');
    tx.hint('policy');
    return { result: { id }, event: await tx.record(upstreamStream(id), { type: 'upstream.removed' }) };
  });
}
