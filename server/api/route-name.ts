import type { AnyTRPCProcedure } from '@trpc/server';
import type { OpenApiMeta } from 'trpc-to-openapi';
import { appRouter } from './router';

const procedures: object = appRouter._def.procedures;
const RESOURCES = Object.values(procedures).flatMap(({ _def }: AnyTRPCProcedure) => {
  const path = (_def.meta as OpenApiMeta | undefined)?.openapi?.path;
  return path ? `/api/v1/${path.split('/')[1]}` : [];
});

const KNOWN = new Set([
  ...RESOURCES,
  ...['/v1/chat/completions', '/v1/embeddings', '/v1', '/mcp', '/metrics', '/.well-known'],
  ...['/api/v1', '/api/trpc', '/api/a2a', '/api/auth', '/api/live', '/api/health', '/api'],
]);

/** The longest known start of a path. A path itself may hold anything, and would make a series of each. */
export function routeOf(url: string): string {
  if (/^\/api\/v1\/runs\/[^/]+\/events(\?|$)/.test(url)) return '/api/v1/runs/{id}/events';
  let path = /^(\/[^/?]*){0,3}/.exec(url)?.[0] ?? '';
  while (path && !KNOWN.has(path)) path = path.slice(0, path.lastIndexOf('/'));
  return path || 'console';
}
