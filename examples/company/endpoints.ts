import { createExpressMiddleware } from '@trpc/server/adapters/express';
import express, { type RequestHandler } from 'express';
import { createContext } from '../../server/api/trpc';
import type { Platform } from '../../server/platform/platform';
import { openCompany } from './company';
import { demoRouter } from './router';

/** For `StartOptions.demo`: opens the company and returns the handler of /api/demo. */
export async function demoEndpoints(platform: Platform): Promise<RequestHandler> {
  await openCompany(platform);
  return express.Router().use(
    '/api/demo',
    createExpressMiddleware({
      router: demoRouter,
      createContext: ({ req }) => createContext(platform, req),
      maxBodySize: 10_000,
    }),
  );
}
