import type { JsonObject } from '../domain/json';
import type { OutboundRequest } from '../platform/network/outbound';
import type { FilePart } from '../domain/result';
import { SIGNALBOX_EXTENSION } from './extension';
import type { Endpoint, Outgoing } from './wire';

type Operation = 'send' | 'stream' | 'get' | 'cancel';

/** How one version writes a message on one transport. */
interface Dialect {
  message(parts: JsonObject[]): JsonObject;
  text(text: string): JsonObject;
  data(data: JsonObject, mediaType: string | undefined): JsonObject;
  file(file: FilePart): JsonObject;
  configuration(acceptedOutputModes: string[], blocking: boolean, push: Outgoing['push']): JsonObject;
}

const V1: Dialect = {
  message: (parts) => ({ role: 'ROLE_USER', parts }),
  text: (text) => ({ text }),
  data: (data, mediaType) => ({ data, mediaType }),
  file: ({ name, mediaType, base64, url }) => ({
    filename: name,
    mediaType,
    ...(url ? { url } : { raw: base64 }),
  }),
  configuration: (acceptedOutputModes, blocking, push) => ({
    acceptedOutputModes,
    returnImmediately: !blocking,
    taskPushNotificationConfig: push,
  }),
};

const LEGACY_RPC: Dialect = {
  message: (parts) => ({ kind: 'message', role: 'user', parts }),
  text: (text) => ({ kind: 'text', text }),
  data: (data) => ({ kind: 'data', data }),
  file: ({ name, mediaType, base64, url }) => ({
    kind: 'file',
    file: { name, mimeType: mediaType, ...(url ? { uri: url } : { bytes: base64 }) },
  }),
  configuration: (acceptedOutputModes, blocking, push) => ({
    acceptedOutputModes,
    blocking,
    pushNotificationConfig: push,
  }),
};

const LEGACY_REST: Dialect = {
  message: (content) => ({ role: 'ROLE_USER', content }),
  text: (text) => ({ text }),
  data: (data) => ({ data: { data } }),
  file: ({ mediaType, base64, url }) => ({
    file: { mimeType: mediaType, ...(url ? { fileWithUri: url } : { fileWithBytes: base64 }) },
  }),
  configuration: (acceptedOutputModes, blocking, push) => ({
    acceptedOutputModes,
    blocking,
    pushNotification: push,
  }),
};

const METHODS: Record<Operation, { v1: string; legacy: string }> = {
  send: { v1: 'SendMessage', legacy: 'message/send' },
  stream: { v1: 'SendStreamingMessage', legacy: 'message/stream' },
  get: { v1: 'GetTask', legacy: 'tasks/get' },
  cancel: { v1: 'CancelTask', legacy: 'tasks/cancel' },
};

const COMMON_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const V1_HEADERS = { ...COMMON_HEADERS, 'a2a-version': '1.0', 'a2a-extensions': SIGNALBOX_EXTENSION };
const LEGACY_HEADERS = { ...COMMON_HEADERS, 'x-a2a-extensions': SIGNALBOX_EXTENSION };

const isV1 = (endpoint: Endpoint): boolean => endpoint.protocolVersion === '1.0';

/** `path` is the operation's place on HTTP+JSON. */
function request(
  endpoint: Endpoint,
  operation: Operation,
  path: string,
  params: JsonObject,
): OutboundRequest {
  const ours = isV1(endpoint) ? V1_HEADERS : LEGACY_HEADERS;
  const headers = endpoint.headers ? { ...endpoint.headers, ...ours } : ours;
  const tenant = isV1(endpoint) ? endpoint.tenant : undefined;
  if (endpoint.transport === 'JSONRPC') {
    const method = METHODS[operation][isV1(endpoint) ? 'v1' : 'legacy'];
    const body = JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method,
      params: tenant ? { ...params, tenant } : params,
    });
    return { url: endpoint.url, method: 'POST', headers, body };
  }
  const url = new URL(endpoint.url);
  const scope = tenant ? `/${encodeURIComponent(tenant)}` : '';
  url.pathname = url.pathname.replace(/\/$/, '') + (isV1(endpoint) ? scope : '/v1') + path;
  if (operation === 'get') return { url: url.href, headers };
  return {
    url: url.href,
    method: 'POST',
    headers,
    body: JSON.stringify(operation === 'cancel' ? {} : params),
  };
}

export function encodeSend(
  endpoint: Endpoint,
  operation: 'send' | 'stream',
  outgoing: Outgoing,
): OutboundRequest {
  const { messageId, taskId, contextId, skillId, text, data, files = [], blocking, push } = outgoing;
  const legacy = endpoint.transport === 'JSONRPC' ? LEGACY_RPC : LEGACY_REST;
  const dialect = isV1(endpoint) ? V1 : legacy;
  const mediaTypes = endpoint.mediaTypes?.[skillId];

  const parts = files.map(dialect.file);
  if (data) parts.unshift(dialect.data(data, mediaTypes?.input ?? undefined));
  if (text || parts.length === 0) parts.unshift(dialect.text(text));
  const metadata = { [SIGNALBOX_EXTENSION]: { skillId, sources: outgoing.sources, ...outgoing.metadata } };
  // 0.2 requires the list. Empty, it accepts anything.
  const accepted = mediaTypes?.output ? [mediaTypes.output, 'text/plain'] : [];
  return request(endpoint, operation, `/message:${operation}`, {
    message: { messageId, taskId, contextId, metadata, ...dialect.message(parts) },
    configuration: dialect.configuration(accepted, blocking, endpoint.push ? push : undefined),
  });
}

export function encodeTaskCall(endpoint: Endpoint, operation: 'get' | 'cancel', id: string): OutboundRequest {
  const path = `/tasks/${encodeURIComponent(id)}${operation === 'cancel' ? ':cancel' : ''}`;
  return request(endpoint, operation, path, { id });
}
