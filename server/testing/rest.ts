export const TEST_KEY = 'test-key-that-is-long-enough-to-be-accepted';

export const TEST_SETTINGS = {
  PORT: '0',
  SIGNALBOX_BOOTSTRAP_KEY: TEST_KEY,
  SIGNALBOX_ALLOWED_NETWORKS: '127.0.0.0/8',
  SIGNALBOX_LOG_LEVEL: 'error',
  SIGNALBOX_EMBEDDING_MODEL: 'none',
  // An alert would add notices at a moment of its own.
  SIGNALBOX_ALERT_SECONDS: '0',
  // It learns in the background, so where a test's plan came from would depend on timing.
  SIGNALBOX_PLAN_CACHE: 'off',
};

/** `rest('POST', '/runs', body)` resolves to `{ status, body }`. */
export function restClient(url, headers = { authorization: `Bearer ${TEST_KEY}` }) {
  return async (method, path, body = undefined, moreHeaders = {}) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { ...headers, ...(body && { 'content-type': 'application/json' }), ...moreHeaders },
      body: body && JSON.stringify(body),
    });
    const isJson = response.headers.get('content-type')?.includes('application/json');
    return {
      status: response.status,
      body: isJson ? await response.json() : Buffer.from(await response.arrayBuffer()),
    };
  };
}
