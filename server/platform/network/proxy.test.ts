import { promises as dns } from 'node:dns';
import { afterEach, expect, test, vi } from 'vitest';
import { privateAuthority } from '../../testing/certificates';
import { bareOutboundPlatform, serve } from '../../testing/loopback';
import { startProxy } from '../../testing/proxy';
import { outbound } from './outbound';
import { addressForProxy } from './outbound-address';
import { proxyChoice } from './proxy';

afterEach(() => vi.restoreAllMocks());

/** No name is looked up for real. */
function resolveTo(...addresses) {
  const lookup = vi.spyOn(dns, 'lookup');
  if (addresses.length === 0) lookup.mockRejectedValue({ code: 'ENOTFOUND' });
  else lookup.mockResolvedValue(addresses.map((address) => ({ address })));
}
const behind = ({ url }, more = {}, networks = ['127.0.0.1/32']) =>
  bareOutboundPlatform(networks, { environment: { HTTP_PROXY: url }, ...more });
const echoHost = () =>
  serve(({ headers }, response) => response.end(`${headers.host} ${headers['proxy-authorization']}`));
const named = (origin) => origin.replace('127.0.0.1', 'agent.test');

test.each([
  ['', 'https://a.example', 'secure'],
  ['', 'http://a.example', 'plain'],
  ['', 'http://localhost:3000', null],
  ['', 'http://[::1]', null],
  ['*', 'https://a.example', null],
  ['b.example, A.example', 'https://a.example', null],
  ['.a.example', 'https://x.a.example.', null],
  ['*.a.example', 'https://x.a.example', null],
  ['a.example', 'https://nota.example', 'secure'],
  ['a.example:8443', 'https://a.example', 'secure'],
  ['a.example:443', 'https://a.example', null],
  ['10.0.0.0/8', 'http://10.1.2.3', null],
  ['10.0.0.0/8,fd00::/8', 'http://11.1.2.3', 'plain'],
  ['10.0.0.0/8', 'http://a.example', 'plain'],
  ['2.3', 'http://10.1.2.3', 'plain'],
  ['fd00::1', 'http://[fd00:0::1]:81', null],
  ['[fd00::1]:81', 'http://[fd00::1]:81', null],
])('with NO_PROXY=%s, %s goes by %s', (NO_PROXY, target, expected) => {
  const choose = proxyChoice({ NO_PROXY, http_proxy: 'plain:3128', HTTPS_PROXY: 'https://secure' });
  expect(choose(new URL(target))?.url.hostname ?? null).toBe(expected);
});

test('a proxy of another kind is refused, and its password is not repeated', () => {
  expect(proxyChoice({ HTTP_PROXY: '' })).toBeNull();
  expect(() => proxyChoice({ HTTPS_PROXY: 'socks5://me:secret@proxy' })).toThrow(
    /^HTTPS_PROXY must be (?!.*secret)/,
  );
});

test('the proxy is asked for the address that was checked, and only it gets its password', async () => {
  const [proxy, origin] = [await startProxy({ credentials: 'me:p@ss' }), await echoHost()];
  const { host, port } = new URL(origin);
  resolveTo('127.0.0.2', '127.0.0.1');
  expect(`${(await outbound(behind(proxy), { url: named(origin) })).body}`).toBe(
    `agent.test:${port} undefined`,
  );
  resolveTo('127.0.0.1');
  expect(`${(await outbound(behind(proxy), { url: `${origin}/a?b` })).body}`).toBe(`${host} undefined`);
  expect(proxy.asked).toEqual([`CONNECT ${host}`, `GET ${origin}/a?b`]);
});

test.each([false, true])('the guard holds before the proxy is asked (by name: %s)', async (proxyByName) => {
  const [proxy, origin] = [await startProxy(), await echoHost()];
  resolveTo('127.0.0.1');
  for (const url of [origin, named(origin), named(origin).replace('http', 'https')]) {
    const closed = behind(proxy, { proxyByName }, []);
    await expect(outbound(closed, { url })).rejects.toMatchObject({ code: 'refused', sent: false });
  }
  expect(proxy.asked).toEqual([]);

  const location = origin.replace('127.0.0.1', '127.0.0.2');
  const url = await serve((_request, response) => response.writeHead(302, { location }).end());
  await expect(outbound(behind(proxy, { proxyByName }), { url })).rejects.toMatchObject({ code: 'refused' });
  expect(proxy.asked).toEqual([`GET ${url}/`]);
});

test('a name that only the proxy can look up needs the setting, or to be the operator’s own', async () => {
  const [proxy, url] = [await startProxy(), named(await echoHost())];
  resolveTo();
  await expect(outbound(behind(proxy), { url })).rejects.toThrow(/SIGNALBOX_PROXY_BY_NAME/);
  expect((await outbound(behind(proxy, { proxyByName: true }), { url })).status).toBe(200);
  expect((await outbound(behind(proxy, {}, []), { url, trusted: true })).status).toBe(200);
  expect(proxy.asked).toEqual([`GET ${url}/`, `GET ${url}/`]);
});

test('by name, one refused address refuses the name, since the proxy could choose it', async () => {
  resolveTo('127.0.0.1', '127.0.0.2');
  const guard = { allowedNetworks: ['127.0.0.1/32'], proxyByName: true };
  await expect(addressForProxy('agent.test', guard)).rejects.toThrow(/127.0.0.2/);
});

test('a proxy that refuses or is down, and an unknown authority, each say so and count as not sent', async () => {
  const proxy = await startProxy({ credentials: 'me:secret', admits: (target) => !target.endsWith(':1') });
  const secure = await serve(() => {}, '127.0.0.1', privateAuthority().forAddress);
  resolveTo('127.0.0.1');
  const fails = (through, url, message) =>
    expect(outbound(behind(through), { url })).rejects.toMatchObject({
      sent: false,
      message: expect.stringMatching(message),
    });
  await fails(proxy, secure, /NODE_EXTRA_CA_CERTS/);
  await fails(proxy, 'https://agent.test:1', /answered 403.*SIGNALBOX_PROXY_BY_NAME/);
  await fails({ url: proxy.url.replace('secret', 'wrong') }, secure, /answered 407.*password/);
  proxy.stop();
  await fails(proxy, secure, /proxy cannot be reached \(ECONNREFUSED\)/);
  await fails(proxy, secure.replace('https', 'http'), /proxy cannot be reached/);
});
