import { createPublicKey, type KeyObject } from 'node:crypto';
import { calculateJwkThumbprint } from 'jose';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import type { PinnedKey } from '../../a2a/card-signature';
import { Refusal } from '../../domain/errors';
import { isJsonObject, jsonObjectSchema, parseJson, plainText, type JsonObject } from '../../domain/json';
import { asJson, type Db } from '../../platform/database';
import { lockName } from '../../platform/transaction';
import { actingTeam } from '../ownership';

const MAX_KEYS = 100;

const keySchema = z.object({
  kid: z.string(),
  thumbprint: z.string(),
  jwk: z.record(z.string(), z.string()),
});

export const trustSchema = z.object({ requireSignatures: z.boolean(), keys: z.array(keySchema) });
export type Trust = z.infer<typeof trustSchema>;

export const trustChangeSchema = z.strictObject({
  teamId: z.uuid(),
  requireSignatures: z.boolean().optional(),
  pin: z
    .object({
      kid: plainText(200).min(1),
      publicKey: z.union([z.string().max(20_000), jsonObjectSchema]).describe('PEM or JWK'),
    })
    .optional(),
  unpin: z.string().optional().describe('A key id'),
});

export async function trustOf(db: Db, teamId: string): Promise<Trust> {
  const row = await db.cardTrust.findUnique({ where: { teamId } });
  return row ? trustSchema.parse(row) : { requireSignatures: false, keys: [] };
}

export async function getTrust(caller: Caller, teamId: string): Promise<Trust> {
  demand(caller, 'agents.manage');
  const { db } = caller.platform;
  return trustOf(db, await actingTeam(db, caller.principal, teamId));
}

function importKey(given: string | JsonObject): KeyObject {
  const jwk = typeof given === 'string' ? parseJson(given.trim()) : given;
  if (isJsonObject(jwk) ? 'd' in jwk : /PRIVATE KEY/.test(String(given)))
    throw new Refusal(
      'invalid',
      'That is a private key. Pin its public half, and keep this one to yourself.',
    );
  try {
    return createPublicKey(isJsonObject(jwk) ? { key: jwk, format: 'jwk' } : String(given).trim());
  } catch {
    throw new Refusal('invalid', 'The public key must be an RSA, EC or Ed25519 key, as PEM or JWK.');
  }
}

async function toPinned(kid: string, given: string | JsonObject): Promise<PinnedKey> {
  const key = importKey(given);
  if (!['rsa', 'ec', 'ed25519'].includes(key.asymmetricKeyType ?? ''))
    throw new Refusal('invalid', `A ${key.asymmetricKeyType} key cannot sign a card.`);
  const jwk = keySchema.shape.jwk.parse(key.export({ format: 'jwk' }));
  return { kid, jwk, thumbprint: await calculateJwkThumbprint(jwk) };
}

export function changeTrust(caller: Caller, change: z.infer<typeof trustChangeSchema>): Promise<Trust> {
  return command(caller, 'agents.manage', async (tx) => {
    const teamId = await actingTeam(tx.db, caller.principal, change.teamId);
    const stream = `card-trust:${teamId}`;
    await lockName(tx, stream);
    const before = await trustOf(tx.db, teamId);
    const pinned = change.pin && (await toPinned(change.pin.kid, change.pin.publicKey));
    const keys: PinnedKey[] = before.keys.filter(({ kid }) => kid !== change.unpin && kid !== pinned?.kid);
    if (pinned) keys.push(pinned);
    if (keys.length > MAX_KEYS) throw new Refusal('invalid', `A team can pin ${MAX_KEYS} keys at most.`);
    const requireSignatures = change.requireSignatures ?? before.requireSignatures;
    if (requireSignatures && keys.length === 0)
      throw new Refusal('invalid', 'A team that requires signatures needs at least one pinned key.');

    const row = { requireSignatures, keys: asJson(keys) };
    await tx.db.cardTrust.upsert({ where: { teamId }, create: { teamId, ...row }, update: row });
    const data = { requireSignatures, thumbprints: keys.map((key) => key.thumbprint) };
    return {
      result: trustSchema.parse({ requireSignatures, keys }),
      event: await tx.record(stream, { type: 'card_trust.changed', data }),
    };
  });
}
