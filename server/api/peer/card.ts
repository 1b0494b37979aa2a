import type { JsonObject } from '../../domain/json';
import { publicUrl, type Platform } from '../../platform/platform';
import { VERSION } from '../../platform/version';

export const PEER_PATH = '/api/a2a';

/** Signalbox's own card. It holds the fields of both A2A 0.3 and 1.0, since a 0.3 client refuses a pure 1.0 card. */
export function ownCard(platform: Platform): JsonObject {
  const url = publicUrl(platform) + PEER_PATH;
  return {
    name: 'Signalbox',
    description: 'Finds the company’s agents that fit a request, plans, and runs the plan inside a budget.',
    version: VERSION,
    url,
    preferredTransport: 'JSONRPC',
    protocolVersion: '0.3.0',
    supportedInterfaces: ['1.0', '0.3'].map((protocolVersion) => ({
      url,
      protocolBinding: 'JSONRPC',
      protocolVersion,
    })),
    capabilities: { streaming: true, pushNotifications: false },
    securitySchemes: {
      key: { type: 'http', scheme: 'bearer', httpAuthSecurityScheme: { scheme: 'bearer' } },
    },
    security: [{ key: [] }],
    securityRequirements: [{ schemes: { key: { list: [] } } }],
    defaultInputModes: ['text/plain', 'application/json', '*/*'],
    defaultOutputModes: ['text/plain'],
    skills: [
      {
        id: 'signalbox.run',
        name: 'Carry out a request',
        description: 'Takes a request in plain words. A risky action waits for a person’s approval.',
        tags: ['orchestration'],
      },
    ],
  };
}
