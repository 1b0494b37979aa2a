import express, { type Request, type Router } from 'express';
import { demand } from '../access/caller';
import { exposeMetrics } from '../operations/metrics/expose';
import { dispatchHold } from '../platform/dispatch-hold';
import { sameSecret } from '../platform/crypto/mac';
import type { Platform } from '../platform/platform';
import { toApiError } from './errors';
import { createContext, noteIfDenied } from './trpc';

export const METRICS_PATH = '/metrics';

/** Metrics name every team's agents. The token needs no database, so a scrape still works when that is down. */
async function demandMetrics(platform: Platform, request: Request): Promise<void> {
  const { metricsToken } = platform.config;
  const given = /^Bearer +(\S+)/i.exec(request.headers.authorization ?? '')?.[1];
  if (metricsToken && given && sameSecret(given, metricsToken)) return;
  const context = createContext(platform, request);
  try {
    demand(await context.authenticate(), 'metrics.read');
  } catch (error) {
    await noteIfDenied(context, toApiError(error), METRICS_PATH);
    throw error;
  }
}

/** What a process serves whatever its role, beside `/api/health`. */
export function monitoringEndpoints(platform: Platform): Router {
  const endpoints = express.Router();
  // It does not ask the database: restarting every process would not bring that back.
  endpoints.get('/api/health/live', (_request, response) => {
    if (!dispatchHold(platform).rewound) return void response.json({ status: 'alive' });
    const message = 'The database went back in time. Restart this process.';
    response.status(503).json({ code: 'SERVICE_UNAVAILABLE', message });
  });
  endpoints.get(METRICS_PATH, async (request, response) => {
    await demandMetrics(platform, request);
    const text = await exposeMetrics(platform);
    response.set({ 'cache-control': 'no-store', 'content-type': 'text/plain; version=0.0.4; charset=utf-8' });
    response.end(text);
  });
  return endpoints;
}
