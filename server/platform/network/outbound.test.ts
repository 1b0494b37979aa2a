import { describe, expect, test } from 'vitest';
import { bareOutboundPlatform, serve } from '../../testing/loopback';
import { outbound } from './outbound';
import { mayConnect } from './outbound-address';

describe('the address rule', () => {
  test.each([
    ...[
      '127.0.0.1',
      '10.1.2.3',
      '172.16.0.1',
      '192.168.1.1',
      '169.254.1.1',
      '100.64.0.1',
      '0.0.0.0',
      '224.0.0.1',
    ],
    ...['::1', '::', 'fe80::1', 'fd00::1', '::ffff:10.0.0.1', '::7f00:1', '64:ff9b::a00:1', '2002:a00:1::'],
  ])('refuses %s by default', (address) => expect(mayConnect(address, [])).toBe(false));

  test.each([
    ['93.184.215.14', [], true],
    ['2606:2800:21f::1', [], true],
    ['10.1.2.3', ['10.0.0.0/8'], true],
    ['::ffff:10.1.2.3', ['10.0.0.0/8'], true],
    ['fd00::1', ['10.0.0.0/8', 'fd00::/8'], true],
    ['192.168.0.1', ['10.0.0.0/8', 'fd00::/8'], false],
  ])('%s with %j is %s', (address, allowed, expected) => expect(mayConnect(address, allowed)).toBe(expected));
});

const platform = bareOutboundPlatform(['127.0.0.1/32']);
const redirect = (status, location) => (_request, response) => response.writeHead(status, { location }).end();

test.each(['127.0.0.1', 'localhost', '0x7f.1', '[::ffff:127.0.0.1]'])(
  '%s is refused before connecting',
  async (host) => {
    let reached = false;
    const url = (await serve(() => (reached = true))).replace('127.0.0.1', host);
    await expect(outbound(bareOutboundPlatform([]), { url })).rejects.toMatchObject({
      code: 'refused',
      sent: false,
      message: expect.stringContaining('SIGNALBOX_ALLOWED_NETWORKS'),
    });
    expect(reached).toBe(false);
  },
);

test('a name is reached at its allowed address', async () => {
  const url = (await serve((_request, response) => response.end('ok'))).replace('127.0.0.1', 'localhost');
  expect(String((await outbound(platform, { url })).body)).toBe('ok');
});

test('a redirect is checked like any address', async () => {
  const target = await serve((_request, response) => response.end('reached'), '127.0.0.2');
  const url = await serve(redirect(302, target));
  await expect(outbound(platform, { url })).rejects.toMatchObject({ code: 'refused' });
  expect(String((await outbound(bareOutboundPlatform(), { url })).body)).toBe('reached');
});

test('headers follow a redirect only within their origin', async () => {
  const echo = (request, response) => response.end(request.headers['x-key'] ?? 'none');
  const other = await serve(echo);
  const origin = await serve((request, response) => {
    if (request.url === '/echo') echo(request, response);
    else redirect(302, request.url === '/near' ? '/echo' : other)(request, response);
  });
  const get = async (path) =>
    String((await outbound(platform, { url: origin + path, headers: { 'x-key': 'k' } })).body);
  expect([await get('/near'), await get('/far')]).toEqual(['k', 'none']);
});

test('a body follows only a 307 or 308 within its origin', async () => {
  const origin = await serve((request, response, body) =>
    request.url === '/a2a/' ? response.end(body) : redirect(307, '/a2a/')(request, response),
  );
  const post = (url) => outbound(platform, { url, method: 'POST', body: 'content' });
  expect(String((await post(`${origin}/a2a`)).body)).toBe('content');
  await expect(post(await serve(redirect(307, `${origin}/a2a/`)))).rejects.toMatchObject({
    code: 'redirect',
  });
});

test('loops, other schemes, large replies and slow ones are ended', async () => {
  const failureOf = async (handler, more) =>
    (await outbound(platform, { url: await serve(handler), ...more }).catch((e) => e)).code;
  expect(await failureOf(redirect(302, '/'))).toBe('redirect');
  expect(await failureOf(redirect(302, 'data:,x'))).toBe('refused');
  expect(await failureOf((_request, response) => response.write('x'.repeat(2000)), { maxBytes: 1024 })).toBe(
    'too_large',
  );
  expect(
    await failureOf((_request, response) => response.write('x'), { signal: AbortSignal.timeout(50) }),
  ).toBe('timeout');
});
