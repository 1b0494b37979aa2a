import type { RequestHandler } from 'express';
import { installBootstrapKey } from './access/setup';
import { startConsole } from './api/console';
import { apiEndpoints } from './api/endpoints';
import { listen, stopListening } from './api/listen';
import { monitoringEndpoints } from './api/monitoring';
import { beginDrain, finishRequests } from './api/requests';
import { takeUpRestore } from './audit/restore/take-up';
import type { Config } from './platform/config';
import { openPlatform, type Platform } from './platform/platform';
import { StartupError } from './platform/startup-error';
import { startBackground, startShared } from './services';

export interface StartOptions {
  role?: 'web' | 'worker' | 'both';
  /** False serves the API alone. */
  console?: boolean;
  /** Endpoints that only the demo has. They are made before any run is driven. */
  demo?: (platform: Platform) => Promise<RequestHandler>;
}

/** Starts the product. `platform.closers.close()` stops it. */
export async function start(config: Config, options: StartOptions = {}): Promise<Platform> {
  const { role = 'both', demo } = options;
  if (role !== 'both' && !config.databaseUrl) {
    throw new StartupError(`--role ${role} needs DATABASE_URL: the embedded database serves one process.`);
  }
  const platform = await openPlatform(config);
  try {
    const listener = await listen(platform);
    platform.closers.add(() => stopListening(listener.server));
    // First, so that nothing is written to a restored database, or served from it, until it has been put right.
    await takeUpRestore(platform);
    await installBootstrapKey(platform);
    await startShared(platform);

    const handlers: RequestHandler[] = role === 'worker' ? [] : [apiEndpoints(platform)];
    handlers.push(monitoringEndpoints(platform));
    if (demo) handlers.push(await demo(platform));
    if (role !== 'worker' && options.console !== false)
      handlers.push(await startConsole(platform, listener.server, Boolean(demo)));
    // Shutdown goes in reverse. Runs drain first, as their agents may still call the gateway.
    platform.closers.add(() => finishRequests(platform));
    if (role !== 'web') await startBackground(platform);
    platform.closers.add(() => beginDrain(platform));
    listener.open(handlers, role !== 'worker');
    return platform;
  } catch (error) {
    await platform.closers.close();
    throw error;
  }
}
