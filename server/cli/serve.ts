import { issueSetupToken } from '../access/setup';
import { start } from '../main';
import { loadConfig } from '../platform/config';
import { publicUrl } from '../platform/platform';
import { closeOnSignal } from './signals';

export async function serve(role: 'web' | 'worker' | undefined): Promise<void> {
  const platform = await start(loadConfig(process.env), { role });
  closeOnSignal(platform);
  if (role === 'worker') return console.log('The Signalbox worker is ready.');

  const token = await issueSetupToken(platform);
  console.log(`Signalbox is ready at ${publicUrl(platform)}`);
  if (token)
    console.log(
      `Make the first admin with this one-time link:\n  ${publicUrl(platform)}/setup?token=${token}`,
    );
}
