import { join } from 'node:path';
import { companyOf, type Company } from '../../examples/company/company';
import { demoEndpoints } from '../../examples/company/endpoints';
import { wantsHistory } from '../../examples/company/history/progress';
import { startTraffic } from '../../examples/company/history/traffic';
import { start } from '../main';
import { loadConfig, type Config } from '../platform/config';
import { publicUrl } from '../platform/platform';
import { closeOnSignal } from './signals';

/** The usual settings, kept on loopback and apart from the data and keys of a real installation. */
function demoConfig(): Config {
  const config = loadConfig(process.env);
  const dataDir = join(config.dataDir, 'demo');
  return {
    ...config,
    host: '127.0.0.1',
    dataDir,
    keyFile: join(dataDir, 'keys.json'),
    // The example agents are on this machine, whatever proxy it has.
    environment: {
      ...config.environment,
      no_proxy: `127.0.0.1,${process.env.no_proxy || process.env.NO_PROXY || ''}`,
    },
    allowedNetworks: [...config.allowedNetworks, '127.0.0.0/8', '::1/128'],
  };
}

function welcome({ signIns, host }: Company): string[] {
  return [
    'Sign in to the example company as any of these:',
    ...signIns.map(({ key, email, password }) => `  ${key.padEnd(11)}${email.padEnd(24)}${password}`),
    '',
    ...host.instances
      .filter(({ agent }) => agent.unregistered)
      .map(
        ({ agent, cardUrl }) => `To try registering an agent, use the card of “${agent.name}”:\n  ${cardUrl}`,
      ),
    '',
  ];
}

export async function demo(): Promise<void> {
  const config = demoConfig();
  const withTraffic = wantsHistory(config.environment);
  const platform = await start(config, { demo: demoEndpoints });
  closeOnSignal(platform);
  // One write, with the address last: whoever waits for that line has the sign-ins too.
  console.log([...welcome(companyOf(platform)), `Signalbox is ready at ${publicUrl(platform)}`].join('\n'));
  if (withTraffic) startTraffic(platform);
}
