import { z } from 'zod';
import type { Caller } from '../../../access/caller';
import { command } from '../../../access/command';
import { configurationKeySchema } from '../../../domain/configuration-key';
import { Refusal } from '../../../domain/errors';
import { measureSchema } from '../../../domain/release';
import { skipEvents } from '../../../evidence/cursor';
import { USE_CASES } from '../../../policy/use-cases';
import { candidateStream, demandCandidate } from '../candidate';
import { combinationOf, digestOf } from '../combination';
import { gateProblem } from '../gate/verdict';
import { thresholdsAt } from '../thresholds';
import { CANARY_CURSOR } from './fold';
import { regressionsOf } from './report';

export const newCanarySchema = z.strictObject({
  share: z.number().min(0.01).max(0.5).default(0.1).describe('Of new cases'),
  useCases: z.array(configurationKeySchema).max(200).default([]).describe('By default, every use case'),
  expected: z.array(measureSchema).max(8).default([]).describe('Measures that the release is meant to raise'),
});

/** The share is fixed for a canary's life, because its tests rest on it. Another share is another canary. */
export function startCanary(
  caller: Caller,
  { share, useCases, expected }: z.infer<typeof newCanarySchema>,
): Promise<{ id: string }> {
  return command(caller, 'releases.manage', async (tx) => {
    const candidate = await demandCandidate(tx);
    const { id: candidateId, name, baseId, head } = candidate;
    if (await tx.db.canary.count({ where: { endedAt: null } }))
      throw new Refusal('conflict', 'A canary is running already.');
    if (head === baseId) throw new Refusal('conflict', 'Nothing has been saved in the candidate yet.');
    const [base, tried] = [await combinationOf(tx.db, baseId), await combinationOf(tx.db, head)];
    const problem = gateProblem(candidate, digestOf(tried));
    if (problem) throw new Refusal('conflict', problem);
    const shared = [...tried].flatMap(([entry, { kind, key }]) =>
      kind === USE_CASES && base.has(entry) ? key : [],
    );
    const stray = useCases.find((key) => !shared.includes(key));
    if (stray) throw new Refusal('invalid', `“${stray}” is not a use case of both releases.`);

    const { falseAlarmRate, tolerance } = await thresholdsAt(tx.db, baseId);
    const terms = { falseAlarmRate, tolerance, expected };
    const useCaseKeys = useCases.length > 0 ? [...new Set(useCases)] : shared;
    await skipEvents(tx, CANARY_CURSOR);
    const { id } = await tx.db.canary.create({
      data: { candidateId, share, useCaseKeys, terms, releaseId: head, tally: {}, startedAt: tx.now },
    });
    tx.hint('policy');
    const data = { key: name, canaryId: id, share, useCaseKeys, ...terms };
    return {
      result: { id },
      event: await tx.record(candidateStream(candidateId), { type: 'canary.started', release: head, data }),
    };
  });
}

/** Sends every new run to the live release again. The candidate stays open, and can be changed. */
export function stopCanary(caller: Caller): Promise<{ id: string }> {
  return command(caller, 'releases.manage', async (tx) => {
    const candidate = await demandCandidate(tx);
    const canary = await tx.db.canary.findFirst({ where: { endedAt: null } });
    if (!canary) throw new Refusal('conflict', 'No canary is running.');
    if (regressionsOf(canary).length > 0)
      throw new Refusal('conflict', 'The canary has shown a regression, and is being rolled back.');
    const { id, releaseId: release } = canary;
    await tx.db.canary.update({ where: { id }, data: { endedAt: tx.now } });
    tx.hint('policy');
    const draft = { type: 'canary.stopped', release, data: { key: candidate.name, canaryId: id } };
    return { result: { id }, event: await tx.record(candidateStream(candidate.id), draft) };
  });
}
