import { z } from 'zod';
import { faultSchema, type Fault } from '../../domain/review';
import { readPayload } from '../../evidence/payloads';
import type { Review } from '../../platform/generated/client';
import type { Tx } from '../../platform/transaction';
import { snapshotSchema, type SnapshotCall } from '../snapshot';
import { shuffled, type Random } from './draw';
import { INJECT } from './faults';
import { scrub } from './scrub';
import { storyOf, storySchema, type Story } from './story';

/** With fewer past proposals than this, a reviewer would know the one that a seed was made from. */
export const MIN_PAST_PROPOSALS = 10;
const RECENT = 200;
const TRIES = 12;
const MAX_STORY_LENGTH = 100_000;

export const writtenCaseSchema = storySchema.extend({ explanation: z.string() });

export interface Material {
  story: Story;
  fault: Fault | null;
  explanation: string;
  seedCaseId?: string;
  /** The proposal that it was derived from. Erasing that one erases the seed too. */
  origin?: Pick<Review, 'caseId' | 'requesterId' | 'runId'>;
}

interface Need {
  review: Review;
  call: SnapshotCall;
  faulty: boolean;
  random: Random;
}

/** An argument that is bound to the requester must be the real requester's, or the gate would refuse it. */
function boundValues({ capability, input }: SnapshotCall, story: Story): [string, string][] {
  return Object.keys(capability.bindings).flatMap((name): [string, string][] => {
    const [from, to] = [story.input.data?.[name], input.data?.[name]];
    return typeof from === 'string' && typeof to === 'string' ? [[from, to]] : [];
  });
}

function vocabularyOf({ capability }: SnapshotCall): string {
  return [capability.name, capability.description, capability.agentName, ...capability.tags].join(' ');
}

/** A case is used only where it has as many steps of evidence as the real item, which the run's graph shows. */
async function* written(tx: Tx, { review, call, faulty, random }: Need): AsyncGenerator<Material> {
  const cases = await tx.db.seedCase.findMany({
    where: {
      queueKey: review.queueKey,
      skillKey: call.capability.key,
      retiredAt: null,
      fault: faulty ? { not: null } : null,
    },
  });
  for (const { id, fault, payloadId } of shuffled(cases, random).slice(0, TRIES)) {
    const found = await readPayload(tx.db, tx.platform.keys, payloadId, writtenCaseSchema);
    if (!found || found.basis.length !== call.basis.length) continue;
    // Its names and numbers change with each use. The explanation goes through too, so it still matches.
    const told = { ...found, requestText: `${found.requestText}\0${found.explanation}` };
    const story = scrub(
      told,
      { names: [], fixed: boundValues(call, found), vocabulary: vocabularyOf(call) },
      random,
    );
    const [requestText = '', explanation = ''] = story.requestText.split('\0');
    yield {
      story: { ...story, requestText },
      explanation,
      fault: faultSchema.nullable().parse(fault),
      seedCaseId: id,
    };
  }
}

async function* derived(tx: Tx, { review, call, faulty, random }: Need): AsyncGenerator<Material> {
  const { queueKey, capabilityId, teamId } = review;
  const past = await tx.db.review.findMany({
    // The same team's, so that a seed shows nobody what they could not have seen.
    where: {
      queueKey,
      capabilityId,
      teamId,
      closedAt: { not: null },
      kind: 'approval',
      outcome: 'approved',
      coversId: null,
    },
    select: { snapshotId: true, caseId: true, requesterId: true, runId: true },
    orderBy: { closedAt: 'desc' },
    take: RECENT,
  });
  if (past.length < MIN_PAST_PROPOSALS) return;
  const stepsOf = ({ basis }: SnapshotCall): string => basis.map((step) => step.skillName).join('\n');

  for (const origin of shuffled(past, random).slice(0, TRIES)) {
    const snapshot = await readPayload(tx.db, tx.platform.keys, origin.snapshotId, snapshotSchema);
    if (!snapshot?.call || stepsOf(snapshot.call) !== stepsOf(call)) continue;
    const original = storyOf(snapshot, snapshot.call);
    // Scrubbing looks for each name all through the text, so its time grows with the square of the length.
    if (JSON.stringify(original).length > MAX_STORY_LENGTH) continue;
    const options = {
      names: [snapshot.requester.name],
      fixed: boundValues(call, original),
      vocabulary: vocabularyOf(call),
    };
    const story = scrub(original, options, random);
    if (!faulty) {
      yield {
        story,
        origin,
        fault: null,
        explanation: 'Nothing was wrong with it: the arguments matched the request and the evidence.',
      };
      continue;
    }
    for (const fault of shuffled(faultSchema.options, random)) {
      const faulted = INJECT[fault](story, random, tx.now);
      if (faulted) yield { ...faulted, fault, origin };
    }
  }
}

/** Candidates for a seed over one item: leads' cases and past proposals, either first by a coin's toss. */
export async function* materialFor(tx: Tx, need: Need): AsyncGenerator<Material> {
  for (const source of shuffled([written, derived], need.random)) yield* source(tx, need);
}
