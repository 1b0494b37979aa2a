import { z } from 'zod';
import { modelPriceSchema, upstreamKindSchema, type Price, type UpstreamKind } from '../domain/model-route';
import { decrypt } from '../platform/crypto/cipher';
import type { Upstream as UpstreamRow } from '../platform/generated/client';
import type { Keys } from '../platform/crypto/keys';
import { view } from '../platform/view';

export interface Upstream {
  id: string;
  name: string;
  kind: UpstreamKind;
  baseUrl: string;
  key: string | null;
  selfHosted: boolean;
  overrides: Map<string, Price>;
}

export const upstreamStream = (id: string): string => `upstream:${id}`;

export function toUpstream(keys: Keys, row: UpstreamRow): Upstream {
  const { id, name, baseUrl, selfHosted, sealedKey } = row;
  const prices = z.array(modelPriceSchema).parse(row.prices);
  return {
    id,
    name,
    baseUrl,
    selfHosted,
    kind: upstreamKindSchema.parse(row.kind),
    key: sealedKey && decrypt(keys, sealedKey, upstreamStream(id)),
    overrides: new Map(prices.map(({ model, ...price }) => [model, price])),
  };
}

export const upstreamsView = view('policy', async ({ db, keys }) => {
  const rows = await db.upstream.findMany();
  return new Map(rows.map((row) => [row.id, toUpstream(keys, row)]));
});

/** An upstream's address may carry a query, such as Azure's api-version. */
export function urlOf({ baseUrl }: Pick<Upstream, 'baseUrl'>, path: string): string {
  const [base = '', query] = baseUrl.split('?');
  return `${base.replace(/\/+$/, '')}${path}${query ? `${path.includes('?') ? '&' : '?'}${query}` : ''}`;
}
