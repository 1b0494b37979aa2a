import type { RestoreStatus } from '../audit/restore/status';
import { describeRestore } from '../domain/restore';
import type { Remote } from './remote';

export async function showDispatch(server: Remote): Promise<'ok' | 'no'> {
  const status = await server.call<RestoreStatus>('GET', '/restore');
  const { stopped, restore } = status;
  server.print(status, [
    stopped ? 'Dispatch is stopped.' : 'Dispatch is running.',
    ...(stopped && restore && !restore.released ? describeRestore(restore) : []),
    ...(status.mustRestart
      ? ['The database went back in time while Signalbox ran. Restart every process.']
      : []),
  ]);
  return stopped ? 'no' : 'ok';
}

export async function releaseDispatch(server: Remote, reason: string): Promise<void> {
  server.print(await server.call<object>('POST', '/restore/release', { reason }), [
    'Dispatch is released. Reviewers are now asked about each action that may have been taken.',
  ]);
}
