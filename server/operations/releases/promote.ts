import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { Refusal } from '../../domain/errors';
import { can } from '../../domain/roles';
import { regressionsOf } from './canary/report';
import { candidateStream, closeCandidate, demandCandidate, reasonPayload, reasonSchema } from './candidate';
import { combinationOf, digestOf } from './combination';
import { gateProblem, isUntested } from './gate/verdict';

export const promotionSchema = z.strictObject({
  ungated: reasonSchema
    .optional()
    .describe(
      'Why it goes live without passing the gate. Only an admin may give one, unless the set was empty',
    ),
});

/** Makes the candidate's newest release live. */
export function promote(
  caller: Caller,
  { ungated }: z.infer<typeof promotionSchema>,
): Promise<{ release: number }> {
  return command(caller, 'releases.manage', async (tx) => {
    const candidate = await demandCandidate(tx);
    const { id, name, head, baseId } = candidate;
    const digest = digestOf(await combinationOf(tx.db, head));
    const problem = gateProblem(candidate, digest);
    if (problem && !ungated) throw new Refusal('conflict', problem);
    if (problem && !can(caller.principal, 'policy.manage'))
      throw new Refusal('forbidden', `${problem} Only an admin may promote it all the same.`);
    const untested = isUntested(candidate, digest);
    if (untested && !ungated)
      throw new Refusal(
        'conflict',
        'The evaluation set is empty, so the gate has tested nothing. Give a reason in “ungated” to promote it all the same.',
      );
    const canary = await tx.db.canary.findFirst({ where: { endedAt: null } });
    if (canary && regressionsOf(canary).length > 0)
      throw new Refusal('conflict', 'Its canary has shown a regression, and is being rolled back.');
    await closeCandidate(tx, candidate, 'promoted');
    const data = {
      key: name,
      digest,
      replaces: baseId,
      canaryId: canary?.id,
      gated: !problem && !untested,
    };
    return {
      result: { release: head },
      event: await tx.record(candidateStream(id), {
        type: 'candidate.promoted',
        release: head,
        data,
        payloads: await reasonPayload(tx, ungated),
      }),
    };
  });
}
