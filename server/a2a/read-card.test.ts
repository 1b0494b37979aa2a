import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../domain/errors';
import { cardSchema } from './card';
import { parseCardJson } from './card-json';
import { SCHEMAS_EXTENSION, SIGNALBOX_EXTENSION } from './extension';
import { cardLocations } from './fetch-card';
import { readCard } from './read-card';

const url = 'https://agent.example/a2a';
const skill = { id: 'quote', name: 'Quote', description: 'Quotes freight.' };
const base = { name: 'Freight', description: 'Moves goods.', version: '1.0.0', skills: [skill] };
const sound = { ...base, url, protocolVersion: '0.3.0' };
const v1 = (protocolBinding, address = url) => ({ url: address, protocolBinding, protocolVersion: '1.0' });

describe('the endpoint', () => {
  test.each([
    ['0.3', sound, ['0.3', 'JSONRPC'], 0],
    ['0.2', { url, protocolVersion: '0.2.5' }, ['0.2', 'JSONRPC'], 0],
    ['no version', { url }, ['0.2', 'JSONRPC'], 1],
    ['1.0', { supportedInterfaces: [v1('HTTP+JSON')] }, ['1.0', 'HTTP+JSON'], 0],
    [
      'a hybrid',
      { ...sound, url: 'https://old.example', supportedInterfaces: [v1('JSONRPC')] },
      ['1.0', 'JSONRPC'],
      0,
    ],
    [
      'gRPC first',
      { supportedInterfaces: [v1('GRPC', 'agent.example:443'), v1('JSONRPC')] },
      ['1.0', 'JSONRPC'],
      0,
    ],
    [
      'gRPC preferred in 0.3',
      {
        ...sound,
        url: 'https://grpc.example',
        preferredTransport: 'GRPC',
        additionalInterfaces: [{ url, transport: 'HTTP+JSON' }],
      },
      ['0.3', 'HTTP+JSON'],
      0,
    ],
    ['REST by another name', { ...sound, preferredTransport: 'rest' }, ['0.3', 'HTTP+JSON'], 1],
    [
      'snake case',
      { url, protocol_version: '0.3.0', preferred_transport: 'HTTP+JSON' },
      ['0.3', 'HTTP+JSON'],
      0,
    ],
  ])('%s', (_name, fields, [protocolVersion, transport], warnings) => {
    const reading = readCard({ ...base, ...fields });
    expect(reading.card).toMatchObject({ endpoint: url, protocolVersion, transport });
    expect(reading.warnings).toHaveLength(warnings);
  });

  test.each([
    ['/a2a', url],
    ['https://0.0.0.0/a2a', url],
  ])('%s is completed from where the card was found', (given, endpoint) => {
    const cardUrl = 'https://agent.example/.well-known/agent-card.json';
    expect(readCard({ ...sound, url: given }, { cardUrl }).card.endpoint).toBe(endpoint);
  });

  test('may be missing when the owner supplies one', () => {
    expect(readCard(base, { endpointSupplied: true }).card.endpoint).toBeNull();
  });
});

test.each([
  [{ ...sound, name: ' ' }, /no “name”/],
  [base, /no A2A endpoint/],
  [{ ...base, supportedInterfaces: [v1('GRPC')] }, /only GRPC/],
  [{ ...sound, url: 'ftp://agent.example' }, /not an http or https/],
  [{ ...sound, url: 'https://me:secret@agent.example' }, /password/],
  [{ ...sound, skills: Array(201).fill(skill) }, /limit is 200/],
])('a card that makes no agent gets the cause (%#)', (raw, cause) =>
  expect(() => readCard(raw)).toThrow(cause),
);

test('skills are repaired, each with a warning', () => {
  const skills = [skill, skill, { name: 'Track parcel', description: 'Tracks.' }, { id: 'bare\0' }, {}];
  const { card, warnings } = readCard({ ...sound, skills });
  expect(card.skills.map(({ id, description }) => [id, description])).toEqual([
    ['quote', 'Quotes freight.'],
    ['track-parcel', 'Tracks.'],
    ['bare', 'Moves goods.'],
  ]);
  expect(warnings).toHaveLength(4);
  expect(readCard({ ...sound, skills: [] }).card.skills).toMatchObject([{ id: 'freight' }]);
});

test('contracts and claims come from the extensions', () => {
  const input = { type: 'object', properties: { weight: { type: 'number' } } };
  const schemas = [
    { mediaType: 'application/vnd.in+json', schema: input },
    { mediaType: 'application/vnd.out+json', schema: { type: 'nonsense' } },
  ];
  const extensions = [
    { uri: SCHEMAS_EXTENSION, params: { schemas } },
    { uri: SIGNALBOX_EXTENSION, params: { skills: { quote: { riskTier: 1, costUsd: 0.5 } } } },
  ];
  const modes = {
    defaultInputModes: ['text/plain', 'Application/vnd.in+json'],
    defaultOutputModes: ['application/vnd.out+json'],
  };
  const { card, warnings } = readCard({ ...sound, ...modes, capabilities: { extensions } });
  expect(card.skills[0]).toMatchObject({
    inputSchema: input,
    outputSchema: null,
    claims: { riskTier: 1, costUsd: 0.5 },
  });
  expect(warnings).toEqual([expect.stringContaining('application/vnd.out+json is not used')]);
});

test('a byte-order mark and CRLF change nothing', () => {
  const saved = `\uFEFF${JSON.stringify(sound, null, 2).replaceAll('\n', '\r\n')}`;
  expect([parseCardJson(saved), parseCardJson(Buffer.from(saved))]).toEqual([sound, sound]);
});

test.each([
  ['<html>internal page</html>', /^The card is not valid JSON\. It must begin with “\{”\.$/],
  ['{"name": "A",}', /stray comma/],
  ['[]', /JSON object/],
  [Buffer.from('{"name": "Café"}', 'latin1'), /UTF-8/],
  [`{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`, /nested/],
  [' '.repeat(600_000), /limit of 512 KB/],
])('text that is no card gets the cause (%#)', (source, cause) =>
  expect(() => parseCardJson(source)).toThrow(cause),
);

test('any value in any field gives a card or a refusal', () => {
  const names = [
    'name',
    'url',
    'skills',
    'capabilities',
    'supportedInterfaces',
    'securitySchemes',
    'authentication',
    'protocolVersion',
  ];
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...names), fc.jsonValue()), (fields) => {
      try {
        cardSchema.parse(readCard({ ...sound, ...fields }).card);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['https://a.example', ['/.well-known/agent-card.json', '/.well-known/agent.json', '/']],
  [
    'https://a.example/x/.well-known/agent.json',
    ['/x/.well-known/agent.json', '/x/.well-known/agent-card.json'],
  ],
  ['https://a.example/card.json', ['/card.json']],
])('the card of %s is looked for at %j', (address, paths) => {
  expect(cardLocations(address).map((location) => new URL(location).pathname)).toEqual(paths);
});
