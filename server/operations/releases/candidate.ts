import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command, type CommandTx } from '../../access/command';
import { Refusal } from '../../domain/errors';
import type { PayloadRef } from '../../domain/event';
import { plainText } from '../../domain/json';
import { storePayload } from '../../evidence/payloads';
import type { Candidate } from '../../platform/generated/client';
import { lockName } from '../../platform/transaction';
import { latestRelease } from '../../policy/configuration';
import { pinAgents } from './pin';

export const reasonSchema = plainText(500).min(1);

/** A person's words are content, so an event only refers to them. */
export async function reasonPayload(
  tx: CommandTx,
  text: string | undefined,
): Promise<Record<string, PayloadRef>> {
  const scope = { retention: 'action' as const, caseId: null, runId: null, subjects: [] };
  return text ? { reason: await storePayload(tx, { text }, scope) } : {};
}

export const candidateStream = (id: string): string => `candidate:${id}`;

export const newCandidateSchema = z.strictObject({
  name: plainText(100).min(1),
  pinAgents: z
    .boolean()
    .default(false)
    .describe('First pins each agent that has no pin to its oldest active version, in the live release'),
});

/** Holds off every save, so the newest release stays the newest until the transaction ends. */
export async function lockCandidate(tx: CommandTx): Promise<(Candidate & { head: number }) | null> {
  await lockName(tx, 'release');
  const candidate = await tx.db.candidate.findFirst({ where: { closedAt: null } });
  return candidate && { ...candidate, head: await latestRelease(tx.db) };
}

export async function demandCandidate(tx: CommandTx): Promise<Candidate & { head: number }> {
  const candidate = await lockCandidate(tx);
  if (!candidate) throw new Refusal('conflict', 'No candidate is open.');
  return candidate;
}

/** From now on, saves gather here and new runs stay on the release that is live. */
export function openCandidate(
  caller: Caller,
  asked: z.infer<typeof newCandidateSchema>,
): Promise<{ id: string }> {
  const authorId = caller.principal.id;
  return command(caller, 'releases.manage', async (tx) => {
    const open = await lockCandidate(tx);
    if (open)
      throw new Refusal(
        'conflict',
        `The candidate “${open.name}” is open. Promote it or roll it back first.`,
      );
    if (asked.pinAgents) await pinAgents(tx, authorId);
    const [{ name }, baseId] = [asked, await latestRelease(tx.db)];
    const { id } = await tx.db.candidate.create({ data: { name, baseId, authorId, openedAt: tx.now } });
    tx.hint('policy');
    const draft = { type: 'candidate.opened', release: baseId, data: { key: name } };
    return { result: { id }, event: await tx.record(candidateStream(id), draft) };
  });
}

/** Ends the candidate and its canary, which makes the newest release live. */
export async function closeCandidate(
  tx: CommandTx,
  { id, head }: Candidate & { head: number },
  status: 'promoted' | 'rolled_back',
): Promise<void> {
  await tx.db.canary.updateMany({ where: { endedAt: null }, data: { endedAt: tx.now } });
  await tx.db.candidate.update({
    where: { id },
    data: { status, lastId: head, closedAt: tx.now, evaluatingUntil: null },
  });
  tx.hint('policy');
}
