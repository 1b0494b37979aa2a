import type { Instance } from './types';

export function describeProtocol({
  protocolVersion,
  transport,
}: Pick<Instance, 'protocolVersion' | 'transport'>): string {
  return `A2A ${protocolVersion} over ${transport === 'JSONRPC' ? 'JSON-RPC' : transport}`;
}
