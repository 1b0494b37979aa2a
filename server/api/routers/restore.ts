import { z } from 'zod';
import { releaseRestore, releaseSchema } from '../../audit/restore/release';
import { dispatchStatus, restoreStatus, restoreStatusSchema } from '../../audit/restore/status';
import { procedure, rest, router } from '../trpc';

export const restoreRouter = router({
  dispatch: procedure.query(({ ctx }) => dispatchStatus(ctx.caller)),
  status: procedure
    .meta(rest('GET', '/restore', 'Whether dispatch is stopped, and what the last restore found'))
    .input(z.void())
    .output(restoreStatusSchema)
    .query(({ ctx }) => restoreStatus(ctx.caller)),
  release: procedure
    .meta(rest('POST', '/restore/release', 'Let runs be driven again after a restore'))
    .input(releaseSchema)
    .output(z.object({ releasedAt: z.string() }))
    .mutation(({ ctx, input }) => releaseRestore(ctx.caller, input)),
});
