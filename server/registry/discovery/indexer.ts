import type { Capability } from '../../domain/capability';
import { sha256 } from '../../evidence/digest';
import { perPlatform, type Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { currentSpace } from '../../search/embedder';
import type { Space } from '../../search/space';
import { storeVectors, storedVectors, type StoredVector } from '../../search/stored-vectors';
import { registryView, type Registry } from '../view';
import { foldLessons, lessonTexts } from './lessons';
import { cardParts, cardVector, learnedVector } from './profile';
import { refreshVocabularies, vocabularyView, type Vocabulary } from './vocabulary';

const BATCH = 16;
const DELETE_BATCH = 500;

type Wanted = StoredVector & { skill: Capability; revision?: number };

interface Progress {
  model: string;
  stored: Map<string, StoredVector>;
  /** The views that `todo` was worked out from. */
  seen?: [Registry, Map<string, Vocabulary>];
  todo: Wanted[];
  tidy: boolean;
}

const holderOf = perPlatform((): { progress?: Progress } => ({}));
const slotOf = ({ capabilityId, learned }: StoredVector): string => `${capabilityId} ${learned}`;
const digests = new WeakMap<Capability, string>();

function wantedOf(skill: Capability, vocabulary: Vocabulary | undefined): Wanted[] {
  const digest = digests.get(skill) ?? sha256(JSON.stringify(cardParts(skill))).slice(0, 16);
  digests.set(skill, digest);
  const card = { skill, capabilityId: skill.id, learned: false, digest };
  if (!vocabulary?.lessons) return [card];
  return [
    card,
    { ...card, learned: true, digest: `${digest}:${vocabulary.revision}`, revision: vocabulary.revision },
  ];
}

function missingFrom(
  stored: Progress['stored'],
  registry: Registry,
  vocabularies: Map<string, Vocabulary>,
): Wanted[] {
  return [...registry.listed.values()]
    .flatMap((skill) => wantedOf(skill, vocabularies.get(skill.id)))
    .filter((wanted) => stored.get(slotOf(wanted))?.digest !== wanted.digest);
}

async function progressOf(platform: Platform, model: string): Promise<Progress> {
  const holder = holderOf(platform);
  if (holder.progress?.model !== model) {
    const stored = new Map((await storedVectors(platform, model)).map((vector) => [slotOf(vector), vector]));
    holder.progress = { model, stored, todo: [], tidy: false };
  }
  const { progress } = holder;
  const [registry, vocabularies] = await Promise.all([registryView(platform), vocabularyView(platform)]);
  if (progress.seen?.[0] === registry && progress.seen[1] === vocabularies) return progress;

  const unlisted = [...progress.stored.values()].filter(
    ({ capabilityId }) => !registry.listed.has(capabilityId),
  );
  if (unlisted.length > 0) {
    // A skill that this view has never heard of is newer than the view, not gone.
    const gone = unlisted.filter(({ capabilityId }) => registry.byId.has(capabilityId));
    await platform.db.vector.deleteMany({
      where: { capabilityId: { in: gone.map((vector) => vector.capabilityId) } },
    });
    for (const vector of gone) progress.stored.delete(slotOf(vector));
  }
  progress.seen = [registry, vocabularies];
  // Cards first, and the newest first: during a long re-index, an agent that registers does not wait.
  progress.todo = missingFrom(progress.stored, registry, vocabularies).sort(
    (a, b) => Number(a.learned) - Number(b.learned) || (a.capabilityId < b.capabilityId ? 1 : -1),
  );
  return progress;
}

async function embedBatch(platform: Platform, space: Space, progress: Progress): Promise<void> {
  const batch = progress.todo.slice(0, progress.todo[0]?.learned ? 1 : BATCH);
  const textsOf = await lessonTexts(
    platform,
    batch.flatMap(({ learned, capabilityId }) => (learned ? capabilityId : [])),
  );
  // Asked for together, so that an endpoint gets few requests. The space remembers the answers.
  await space.embed(batch.flatMap(({ skill }) => cardParts(skill).map(([, text]) => text)));
  const made = [];
  for (const { skill, ...stored } of batch) {
    const vector = await (stored.learned
      ? learnedVector(space, skill, textsOf(skill.id))
      : cardVector(space, skill));
    made.push({ ...stored, vector });
  }
  await storeVectors(platform, space.id, made);
  for (const { vector, ...stored } of made) progress.stored.set(slotOf(stored), stored);
  progress.todo = progress.todo.slice(batch.length);
}

/** Does a little of the work of bringing the vectors level with the registry. True while there is more. */
async function indexSome(platform: Platform): Promise<boolean> {
  const space = currentSpace(platform);
  if (!space) return false;
  const progress = await progressOf(platform, space.id);
  if (progress.todo.length > 0) await embedBatch(platform, space, progress);
  else if (progress.tidy) return false;
  else {
    const removed = await platform.db.$executeRaw`
      DELETE FROM "Vector" WHERE ctid = ANY(ARRAY(SELECT ctid FROM "Vector" WHERE model <> ${space.id} LIMIT ${DELETE_BATCH}))`;
    progress.tidy = removed < DELETE_BATCH;
  }
  return true;
}

/** How many vectors this process has yet to make. */
export async function unindexed(platform: Platform): Promise<number> {
  const space = currentSpace(platform);
  if (!space) return 0;
  const [registry, vocabularies] = await Promise.all([registryView(platform), vocabularyView(platform)]);
  const { progress } = holderOf(platform);
  return missingFrom(progress?.model === space.id ? progress.stored : new Map(), registry, vocabularies)
    .length;
}

export function startIndexer(platform: Platform): void {
  const wake = repeat(platform, 'search index', 1000, async () => {
    const more = await indexSome(platform).catch((error: unknown) => {
      // The embedder has reported its own failure, and will try again.
      if (currentSpace(platform)) throw error;
    });
    if (more) wake();
  });
  for (const topic of ['registry', 'lessons'] as const) platform.bus.subscribe(topic, wake);
  repeat(platform, 'lessons', 2000, async () => {
    await foldLessons(platform);
    await refreshVocabularies(platform);
  });
}
