import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import type { Outcome } from '../../domain/config-outcome';
import { MAX_CONFIG_BYTES } from '../../domain/config-terms';
import { Refusal } from '../../domain/errors';
import { canonicalJson, sha256 } from '../../evidence/digest';
import { lockName } from '../../platform/transaction';
import { latestRelease, rehearseRelease } from '../../policy/configuration';
import { readRollout } from '../../policy/rollout';
import { ensureDeclared } from '../../tools/declared';
import { checkWorkflows } from './check-workflows';
import { readFiles } from './read-files';
import { hasError, reconcile, type Report } from './reconcile';

const MOST_PROBLEMS = 100;

export const filesSchema = z.strictObject({
  files: z
    .array(z.strictObject({ name: z.string().max(500), text: z.string().max(MAX_CONFIG_BYTES) }))
    .min(1)
    .max(500),
  prune: z
    .boolean()
    .default(false)
    .describe('Also removes what the files leave out of the sections that they have'),
  expect: z
    .string()
    .max(64)
    .optional()
    .describe('The digest of a diff. Other changes than those are refused'),
});
type Files = z.infer<typeof filesSchema>;

/** Ends the transaction with nothing kept but its report. */
class Undone extends Error {
  constructor(readonly report: Report) {
    super('Rolled back');
  }
}

const digestOf = ({ changes }: Report, { files }: Files): string =>
  sha256(canonicalJson({ changes, texts: files.map(({ text }) => text) })).slice(0, 16);

async function carryOut(caller: Caller, asked: Files, keep: boolean): Promise<Outcome> {
  demand(caller, 'policy.manage');
  const outcomeOf = (report: Report): Outcome => ({
    ...report,
    valid: !hasError(report),
    applied: false,
    release: null,
    inCandidate: false,
    digest: digestOf(report, asked),
    problems: report.problems
      .sort((a, b) => a.severity.localeCompare(b.severity) || a.file.localeCompare(b.file) || a.line - b.line)
      .slice(0, MOST_PROBLEMS),
  });
  const { wanted, problems } = readFiles(asked.files);
  if (hasError({ problems })) return outcomeOf({ changes: [], unchanged: 0, problems });
  await ensureDeclared(caller.platform);
  const known = await checkWorkflows(caller, wanted);

  return command(caller, 'policy.manage', async (tx) => {
    await lockName(tx, 'release');
    const before = await latestRelease(tx.db);
    if (!keep) await rehearseRelease(tx);
    const report = await reconcile({ ...caller, within: tx }, wanted, { known, prune: asked.prune });
    const digest = digestOf(report, asked);
    if (!hasError(report) && asked.expect && asked.expect !== digest)
      throw new Refusal(
        'conflict',
        'The configuration or the files have changed since that diff. Look at a new one.',
      );
    if (!keep || hasError(report) || report.changes.length === 0) throw new Undone(report);

    const after = await latestRelease(tx.db);
    const release = after === before ? null : after;
    const inCandidate = release !== null && (await readRollout(tx.db)).live < release;
    const data = { digest, changes: report.changes.length, pruned: asked.prune };
    return {
      result: { ...outcomeOf(report), applied: true, release, inCandidate },
      event: await tx.record('configuration:files', { type: 'configuration.applied', release: after, data }),
    };
  }).catch((error: unknown) => {
    if (error instanceof Undone) return outcomeOf(error.report);
    throw error;
  });
}

/** An apply that is rolled back, so it finds all that the apply would. */
export const diffConfig = (caller: Caller, asked: Files): Promise<Outcome> => carryOut(caller, asked, false);

/** All or nothing, in one release. Files with an error are answered with `valid: false`, and their problems. */
export const applyConfig = (caller: Caller, asked: Files): Promise<Outcome> => carryOut(caller, asked, true);
