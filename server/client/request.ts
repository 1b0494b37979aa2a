/** Sorts a call's input into its path, and its query or body. */
export function requestOf(name: string, input: object): { method: string; path: string; body?: string } {
  const [method = '', template = ''] = name.split(' ');
  const rest = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = template.replace(/\{(\w+)\}/g, (_, key: string) => {
    const value = String(rest.get(key) ?? '');
    // A URL parser would resolve the dots, and the call would go to another path.
    if (/^\.{0,2}$/.test(value)) throw new TypeError(`${name} needs a value for ${key}.`);
    rest.delete(key);
    return encodeURIComponent(value);
  });
  if (method !== 'GET' && method !== 'DELETE')
    return { method, path, body: JSON.stringify(Object.fromEntries(rest)) };
  const query = new URLSearchParams(
    [...rest].flatMap(([key, value]) => [value].flat().map((one) => [key, String(one)])),
  ).toString();
  return { method, path: query ? `${path}?${query}` : path };
}
