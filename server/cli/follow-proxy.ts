/** Node's own `fetch` ignores the proxy variables. What it takes to follow them is loaded only when one is set. */
export async function followProxy(): Promise<void> {
  if (!Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name))) return;
  const { setGlobalDispatcher } = await import('undici');
  const { createDispatcher } = await import('../platform/network/outbound-dispatcher');
  setGlobalDispatcher(createDispatcher(process.env, null));
}
