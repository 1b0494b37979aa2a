import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { AGENT_CARD_PATH } from '@a2a-js/sdk';
import express, { type Router } from 'express';
import { agentHandler } from '../../../server/kit';
import type { ExampleAgent } from '../agents/agent';
import type { Ledger } from '../agents/ledger';
import { AGENTS } from '../agents/roster';
import { openWarehouse, type Warehouse } from '../tools/warehouse';
import { kitAgentOf, type Instance } from './instance';

export interface Host {
  port: number;
  instances: Instance[];
  warehouse: Warehouse;
  close(): Promise<void>;
}

/** Listens on loopback, on the wanted port when it is free and on any other when it is not. */
export async function listenOnLoopback(server: Server, wantedPort = 0): Promise<number> {
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening').catch(() =>
    once(server.listen(0, '127.0.0.1'), 'listening'),
  );
  return (server.address() as AddressInfo).port;
}

export function closeNow(server: Server): Promise<void> {
  return new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
}

function serve(instance: Instance, ledger: Ledger): Router {
  // A call that Signalbox sent twice should show twice in the ledger, and not be hidden by the kit.
  const handler = agentHandler(kitAgentOf(instance, ledger), { url: instance.url, repeats: 'run' });
  return express
    .Router()
    .use((request, response, next) => {
      if (instance.condition === 'broken') return void response.sendStatus(503);
      if (instance.condition !== 'throttled' || request.method === 'GET') return next();
      response.set('retry-after', '30').sendStatus(429);
    })
    .use(handler);
}

function instancesOf(agent: ExampleAgent, port: number): Instance[] {
  return Array.from({ length: agent.instances ?? 1 }, (_, index) => {
    const key = agent.instances ? `${agent.slug}-${index + 1}` : agent.slug;
    const url = `http://127.0.0.1:${port}/${key}`;
    return { key, agent, url, cardUrl: `${url}/${AGENT_CARD_PATH}`, condition: 'healthy', calls: 0 };
  });
}

/** Serves every instance of every agent over A2A, each under a path of its own. */
export async function hostAgents(ledger: Ledger, wantedPort?: number): Promise<Host> {
  const app = express();
  const server = createServer(app);
  const port = await listenOnLoopback(server, wantedPort);
  const instances = AGENTS.flatMap((agent) => instancesOf(agent, port));
  for (const instance of instances) app.use(`/${instance.key}`, serve(instance, ledger));
  const warehouse = openWarehouse();
  app.use('/warehouse', warehouse.handler);
  return { port, instances, warehouse, close: () => closeNow(server) };
}
