import type { JsonObject } from '../../domain/json';
import { publicUrl, type Platform } from '../../platform/platform';
import { VERSION } from '../../platform/version';

export const PEER_PATH = '/api/a2a';

const BEARER = { scheme: 'bearer' };

/** Signalbox's own card, with the fields of A2A 1.0 alone. */
export function ownCard(platform: Platform): JsonObject {
  const url = publicUrl(platform) + PEER_PATH;
  return {
    name: 'Signalbox',
    description: 'Finds the company’s agents that fit a request, plans, and runs the plan inside a budget.',
    version: VERSION,
    supportedInterfaces: ['1.0', '0.3'].map((protocolVersion) => ({
      url,
      protocolBinding: 'JSONRPC',
      protocolVersion,
    })),
    capabilities: { streaming: true, pushNotifications: false },
    securitySchemes: { key: { httpAuthSecurityScheme: BEARER } },
    securityRequirements: [{ schemes: { key: { list: [] } } }],
    defaultInputModes: ['text/plain', 'application/json', '*/*'],
    defaultOutputModes: ['text/plain', 'application/json', '*/*'],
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

/** The same with the fields of 0.3 too, since a 0.3 client refuses a pure 1.0 card. */
export function hybridCard(platform: Platform): JsonObject {
  return {
    ...ownCard(platform),
    url: publicUrl(platform) + PEER_PATH,
    preferredTransport: 'JSONRPC',
    protocolVersion: '0.3.0',
    securitySchemes: { key: { type: 'http', ...BEARER, httpAuthSecurityScheme: BEARER } },
    security: [{ key: [] }],
  };
}
