import { markWrong } from '../../../server/runs/steer/mark-wrong';
import { getRun } from '../../../server/runs/read/get';
import { AGENTS } from '../agents/roster';
import { ARTICLES } from '../data/articles';
import { createDice, type Dice } from '../data/dice';
import type { Memory } from '../memory';
import { HISTORY_MS, LONGEST_WAIT_MS, momentsUpTo } from './calendar';
import { giveWay, play, requesterOf, settled, type Stage } from './play';
import { anyRequest, type ExampleRequest } from './requests';
import { catchUpReviews, reviewRun } from './reviewing';

const BATCH = 6;
const SUPERSEDED = new Set(ARTICLES.flatMap(({ supersedes }) => supersedes ?? []));

interface Scene {
  id: string;
  example: ExampleRequest;
  at: number;
  dice: Dice;
}

/** Most items are decided within the hour, and a few miss their target. */
function waitOf(dice: Dice): number {
  return Math.round(180_000 + dice.next() ** 7 * (LONGEST_WAIT_MS - 240_000));
}

/** What people did about a run afterwards: reviewed it, or noticed that it quoted an old policy. */
async function followUp(stage: Stage, { id, example, at, dice }: Scene): Promise<void> {
  const agoMs = Date.now() - at - waitOf(dice);
  const requester = requesterOf(stage, example, agoMs);
  const { status, sources, markedWrong } = await getRun(requester, id);
  if (status === 'waiting_review' || status === 'referred') await reviewRun(stage.cast, id, dice, agoMs);
  else if (status === 'completed' && !markedWrong && sources.some((source) => SUPERSEDED.has(source.id))) {
    await markWrong(requester, { id, note: 'This quotes the old policy.' });
  }
}

/** Plays the next few requests of the past. A restart plays an unfinished batch again and finds the same runs. */
export async function playBatch(stage: Stage, memory: Memory, total: number): Promise<void> {
  const { endsAt, played } = memory.value.history ?? { endsAt: Date.now(), played: 0 };
  if (played === 0) {
    memory.change((remembered) => (remembered.history = { endsAt, played }));
    // Adoption does not judge an agent that is newer than the period it is looking at.
    await stage.platform.db.agent.updateMany({
      where: { name: { in: AGENTS.flatMap(({ name, unregistered }) => (unregistered ? [] : name)) } },
      data: { createdAt: new Date(endsAt - 2 * HISTORY_MS) },
    });
  }
  await giveWay(stage);
  const moments = momentsUpTo(endsAt, total).slice(played, played + BATCH);
  const scenes = await Promise.all(
    moments.map(async (at, offset): Promise<Scene> => {
      const key = `history-${played + offset}`;
      const dice = createDice(key);
      const example = anyRequest(dice);
      return { id: await play(stage, example, Date.now() - at, key), example, at, dice };
    }),
  );
  await settled(
    stage,
    scenes.map(({ id }) => id),
  );
  // One at a time, since a reviewer holds one item at a time.
  for (const scene of scenes) {
    await giveWay(stage);
    await followUp(stage, scene);
  }
  await catchUpReviews(stage.platform);
  memory.change((remembered) => (remembered.history = { endsAt, played: played + scenes.length }));
}
