import type { RestoreStatus } from '../audit/restore/status';
import type { Restore } from '../domain/restore';
import type { Remote } from './remote';

const listed = (counted: Restore['toRedo']): string =>
  counted.map(({ what, count }) => `${what} (${count})`).join(', ') || 'none';

function describeRestore(restore: Restore): string[] {
  const { backupAt, folder, unreadableLines } = restore;
  return [
    backupAt
      ? `The database was restored from a backup of ${backupAt}.`
      : 'The database is behind the last checkpoint that was kept outside it.',
    `Unfinished runs: ${restore.unfinishedRuns}. Pending approvals voided: ${restore.voidedApprovals}.`,
    ...(restore.journalFound
      ? [
          `Applied again: ${listed(restore.appliedAgain)}.`,
          `To redo by hand: ${listed(restore.toRedo)}.`,
          `Actions known to have been sent in the time that was lost: ${restore.lostActionCount}.`,
        ]
      : [
          `No journal was found. Copy the old checkpoint folder to ${folder} and restart, or later erasures and revocations stay undone, budgets forget what they spent, and a request made again can act twice.`,
        ]),
    ...(unreadableLines > 0 ? [`Lines of the journal that could not be read: ${unreadableLines}.`] : []),
  ];
}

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
