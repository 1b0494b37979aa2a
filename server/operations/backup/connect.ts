import pg from 'pg';
import type { Closers } from '../../platform/closers';
import { cannotConnect, embeddedConnection } from '../../platform/database';
import { startEmbedded } from '../../platform/embedded/embedded';

async function connected(config: pg.ClientConfig, closers: Closers): Promise<pg.Client> {
  const client = new pg.Client(config);
  // A connection that drops fails its query; the event needs no second report.
  client.on('error', () => {});
  await client.connect().catch(cannotConnect);
  closers.add(() => client.end());
  return client;
}

/** A connection to a database as it is, with no migration and no job queue. */
export function connectToServer(connectionString: string, closers: Closers): Promise<pg.Client> {
  return connected({ connectionString, connectionTimeoutMillis: 30_000 }, closers);
}

/** The same for the embedded database in a folder that no other process has open. */
export async function connectToFolder(folder: string, closers: Closers): Promise<pg.Client> {
  const embedded = await startEmbedded(folder);
  closers.add(() => embedded.stop());
  return connected(embeddedConnection(embedded), closers);
}
