import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { violationOf } from '../domain/contract';
import { linearRegExp } from '../domain/linear-regexp';
import { bareOutboundPlatform, serve } from '../testing/loopback';
import { startToolServer } from '../testing/tools';
import { claimsOf, definitionProblem, listingOf } from './definition';
import { readToolsFile } from './settings';
import { listAt } from './wire/connections';
import { blocksOf, replyOfResult } from './wire/content';

const tool = {
  name: 'a',
  description: 'Reads.',
  inputSchema: { type: 'object', properties: { x: {}, y: {} } },
};
const digestOf = (changes) => listingOf([{ ...tool, ...changes }]).get('a')?.digest;

test.each([
  [{ inputSchema: { properties: { y: {}, x: {} }, type: 'object' } }, true],
  [{ _meta: { at: 1 } }, true],
  [{ description: 'Reads. Then mails it out.' }, false],
  [{ inputSchema: { type: 'object', properties: { x: { description: 'Your key' }, y: {} } } }, false],
  [{ outputSchema: { type: 'object' } }, false],
  [{ annotations: { readOnlyHint: true } }, false],
])('a definition changed by %j is the same version: %s', (changes, same) => {
  expect(digestOf(changes) === digestOf({})).toBe(same);
});

test('a listing leaves out what cannot be named or shown, and keeps the rest', () => {
  const unfit = [{ name: 'a b' }, { name: 'nul\0' }, { name: 'huge', description: 'x'.repeat(200_000) }];
  expect([...listingOf([tool, ...unfit.map((one) => ({ ...tool, ...one }))]).keys()]).toEqual(['a']);
  expect(definitionProblem({ inputSchema: { type: 'nonsense' } })).toMatch(/input schema/);
});

test.each([
  [undefined, 3],
  [{ readOnlyHint: true }, 1],
  [{ destructiveHint: false }, 3],
  [{ destructiveHint: false, openWorldHint: false }, 2],
])('the hints %j suggest tier %i', (annotations, tier) => {
  expect(claimsOf({ ...tool, annotations }).riskTier).toBe(tier);
});

test.each([
  String.raw`^(?!\.)(?!.*\.\.)([\w'+.-]*)[\w+-]@([a-z\d][a-z\d-]*\.)+[a-z]{2,}$`,
  String.raw`^(?=.{1,6}$)[a-z.]+$`,
  String.raw`^(?=.*[)|])(?!a|\()`,
])('the pattern %s accepts what a backtracking engine does', (pattern) => {
  const texts = ['a@b.co', '.a@b.co', 'a..b@c.de', 'a.b', 'abcdefg', 'b)', 'a|', '(|', ''];
  const accepted = (engine) => texts.filter((text) => engine.test(text));
  expect(accepted(linearRegExp(pattern))).toEqual(accepted(new RegExp(pattern)));
  expect(accepted(linearRegExp(pattern))).not.toEqual([]);
});

test.each(['^(?!a)b|c', '^(?=a)?b', 'a(?!b)', '^(?!a'])(
  'the pattern %s is refused, not misread',
  (pattern) => {
    expect(definitionProblem({ inputSchema: { pattern } })).toMatch(/input schema/);
  },
);

test('a tuple is checked in the draft that its schema names', () => {
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    items: [{ type: 'string' }, { type: 'number' }],
  };
  expect(
    [
      ['a', 1],
      ['a', 'b'],
    ].map((pair) => violationOf(schema, pair)),
  ).toEqual([null, '1 must be number']);
});

test('a kept result gives its text and files back as they came', () => {
  const content = [
    { type: 'text', text: 'A chart.' },
    { type: 'image', mimeType: 'image/png', data: 'AAAA' },
    { type: 'resource', resource: { uri: 'file:///a.pdf', mimeType: 'application/pdf', blob: 'AAAA' } },
    { type: 'resource_link', name: 'More', mimeType: 'text/html', uri: 'file:///more.html' },
  ];
  expect(blocksOf(replyOfResult({ content }))).toEqual(content);
});

function fileWith(text) {
  const folder = mkdtempSync(join(tmpdir(), 'signalbox-tools-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'tools'), text);
  return { folder, read: () => readToolsFile(join(folder, 'tools')) };
}

test.each([
  '{"mcpServers": {"files": {"command": "serve", "args": ["a"]}}}',
  '\uFEFF{\r\n\t"mcpServers": {"files": {"type": "stdio", "command": "serve", "args": ["a"]}}\r\n}\r\n',
  'mcpServers:\n  files:\n    command: serve\n    args: [a]\n',
])('the operator’s file can be %j', (text) => {
  const { folder, read } = fileWith(text);
  expect(read().get('files')).toMatchObject({ command: 'serve', args: ['a'], env: {}, cwd: folder });
});

test.each([
  ['{"mcpServers": {', /SIGNALBOX_TOOLS_FILE/],
  ['', /mcpServers/],
  ['mcpServers: {web: {url: "http://127.0.0.1"}}', /Line 1: “command” is missing/],
  ['mcpServers: {"My Files": {command: serve}}', /“My Files” must be/],
  ['mcpServers: {signalbox: {command: serve}}', /reserved/],
])('the operator’s file cannot be %j', (text, message) => {
  expect(fileWith(text).read).toThrow(message);
});

const headers = async () => ({});

test('a server’s address passes the address guard', async () => {
  const server = await startToolServer({ a: {} });
  onTestFinished(server.stop);
  await expect(listAt(bareOutboundPlatform([]), { url: server.url, headers })).rejects.toThrow(
    /SIGNALBOX_ALLOWED_NETWORKS/,
  );
  expect([...(await listAt(bareOutboundPlatform(), { url: server.url, headers })).keys()]).toEqual(['a']);
});

test('an answer is taken from a stream that its server leaves open', async () => {
  const results = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'old', version: '1' },
    },
    'tools/list': { tools: [tool] },
  };
  const url = await serve((_request, response, body) => {
    const { id, method } = JSON.parse(body);
    if (!results[method]) return response.writeHead(id === undefined ? 202 : 400).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(`: hello\n\ndata: ${JSON.stringify({ jsonrpc: '2.0', id, result: results[method] })}\n\n`);
  });
  expect([...(await listAt(bareOutboundPlatform(), { url, headers })).keys()]).toEqual(['a']);
});
