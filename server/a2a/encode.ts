import type { JsonObject } from '../domain/json';
import type { OutboundRequest } from '../platform/outbound';
import { SIGNALBOX_EXTENSION } from './extension';
import type { Endpoint, Outgoing } from './wire';

const COMMON_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const V1_HEADERS = { ...COMMON_HEADERS, 'a2a-version': '1.0', 'a2a-extensions': SIGNALBOX_EXTENSION };
const LEGACY_HEADERS = { ...COMMON_HEADERS, 'x-a2a-extensions': SIGNALBOX_EXTENSION };

const isV1 = (endpoint: Endpoint): boolean => endpoint.protocolVersion === '1.0';

function headersOf(endpoint: Endpoint): Record<string, string> {
  const headers = isV1(endpoint) ? V1_HEADERS : LEGACY_HEADERS;
  return endpoint.headers ? { ...endpoint.headers, ...headers } : headers;
}

function rpc(endpoint: Endpoint, method: string, params: JsonObject): OutboundRequest {
  if (endpoint.tenant && isV1(endpoint)) params.tenant = endpoint.tenant;
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  return { url: endpoint.url, method: 'POST', headers: headersOf(endpoint), body };
}

function restUrl(endpoint: Endpoint, path: string): string {
  const url = new URL(endpoint.url);
  const tenant = endpoint.tenant ? `/${encodeURIComponent(endpoint.tenant)}` : '';
  url.pathname = url.pathname.replace(/\/$/, '') + (isV1(endpoint) ? tenant : '/v1') + path;
  return url.href;
}

/** There are three shapes: 1.0 on either transport, 0.x over JSON-RPC, and 0.x over HTTP+JSON. */
export function encodeSend(endpoint: Endpoint, outgoing: Outgoing): OutboundRequest {
  const { messageId, taskId, contextId, skillId, text, data, blocking } = outgoing;
  const common = { messageId, taskId, contextId, metadata: { [SIGNALBOX_EXTENSION]: { skillId } } };
  const parts = (textPart: JsonObject, dataPart: JsonObject): JsonObject[] => {
    if (!data) return [textPart];
    return text ? [textPart, dataPart] : [dataPart];
  };
  const mediaTypes = endpoint.mediaTypes?.[skillId];
  const acceptedOutputModes = mediaTypes?.output ? [mediaTypes.output, 'text/plain'] : undefined;
  const overRpc = endpoint.transport === 'JSONRPC';

  let params: JsonObject;
  if (isV1(endpoint)) {
    const dataPart = { data, mediaType: mediaTypes?.input ?? undefined };
    params = {
      message: { ...common, role: 'ROLE_USER', parts: parts({ text }, dataPart) },
      configuration: { acceptedOutputModes, returnImmediately: !blocking },
    };
  } else {
    params = {
      message: overRpc
        ? {
            ...common,
            kind: 'message',
            role: 'user',
            parts: parts({ kind: 'text', text }, { kind: 'data', data }),
          }
        : { ...common, role: 'ROLE_USER', content: parts({ text }, { data: { data } }) },
      // 0.2 requires the list. Empty, it accepts anything.
      configuration: { acceptedOutputModes: acceptedOutputModes ?? [], blocking },
    };
  }
  if (overRpc) return rpc(endpoint, isV1(endpoint) ? 'SendMessage' : 'message/send', params);
  const url = restUrl(endpoint, '/message:send');
  return { url, method: 'POST', headers: headersOf(endpoint), body: JSON.stringify(params) };
}

export function encodeGetTask(endpoint: Endpoint, id: string): OutboundRequest {
  if (endpoint.transport === 'JSONRPC')
    return rpc(endpoint, isV1(endpoint) ? 'GetTask' : 'tasks/get', { id });
  return { url: restUrl(endpoint, `/tasks/${encodeURIComponent(id)}`), headers: headersOf(endpoint) };
}
