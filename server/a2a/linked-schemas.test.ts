import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { violationOf } from '../domain/contract';
import { SCHEMAS_EXTENSION } from './extension';
import { inlineLinkedSchemas } from './linked-schemas';
import { readCard } from './read-card';

const url = 'https://agent.example/schemas.json';
const order = { type: 'object', properties: { total: { $ref: '#/$defs/money' } } };
const body = Buffer.from(JSON.stringify({ $defs: { order, money: { type: 'number' } } }));
const digest = `sha256-${createHash('sha256').update(body).digest('base64')}`;

async function read(entry, isSigned = false) {
  const mediaType = 'application/vnd.order+json';
  const extensions = [{ uri: SCHEMAS_EXTENSION, params: { schemas: [{ mediaType, ...entry }] } }];
  const raw = { name: 'Orders', url, defaultInputModes: [mediaType], capabilities: { extensions } };
  const get = async (address) => ({ status: address === url ? 200 : 404, body });
  const warnings = await inlineLinkedSchemas(raw, get, isSigned);
  return { warnings, schema: readCard(raw).card.skills[0].inputSchema };
}

test('a linked contract is taken from its fragment, with the definitions it refers to', async () => {
  const { warnings, schema } = await read({ url: `${url}#/$defs/order`, digest }, true);
  expect([warnings, violationOf(schema, { total: 3 }), violationOf(schema, { total: 'x' })]).toEqual([
    [],
    null,
    'total must be number',
  ]);
});

test.each([
  [{ url: url.replace('https', 'http') }, false, 'not https'],
  [{ url: `${url}.old` }, false, 'HTTP 404'],
  [{ url: `${url}#/$defs/other` }, false, 'names nothing'],
  [{ url, digest: 'sha256-AAAA' }, false, 'does not match'],
  [{ url }, true, 'no digest'],
])('%j is not used', async (entry, isSigned, cause) => {
  expect(await read(entry, isSigned)).toEqual({ schema: null, warnings: [expect.stringContaining(cause)] });
});
