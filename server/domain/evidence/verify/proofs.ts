import { FILES, SEALING_MARGIN_MS, proofLineSchema, type Manifest, type Period } from '../bundle';
import { describeEpoch, undoneBy } from '../epoch';
import type { Checkpoint, Leaf } from '../log';
import { emptyFrontier, extend, fits, leafHash, rootOf } from '../merkle';
import { NO_HASH, hashAt, isRun, type Events, type Stream } from './events';
import { lineOf, span, type Flag } from './findings';
import { eachLine, jsonOf } from './source';

/** Times are UTC with milliseconds throughout, so they compare as text. */
function isIn({ from, to, teamIds }: Period, { opened, team }: Leaf): boolean {
  if (opened === null || opened >= to || (from !== null && opened < from)) return false;
  return !teamIds || teamIds.includes(team ?? '');
}

function checkLeaf(leaf: Leaf, stream: Stream, flag: Flag): void {
  stream.sealedTo = Math.max(stream.sealedTo, leaf.seq);
  // An event that is not there has been named as missing, and was not altered.
  if (leaf.seq > stream.length || hashAt(stream, leaf.seq) === NO_HASH) return;
  const place = lineOf(FILES.events, stream.firstLine + leaf.seq - 1);
  if (hashAt(stream, leaf.seq) !== leaf.hash) {
    flag('altered', place, `Up to event ${leaf.seq}, ${stream.name} is not what the log sealed.`);
  } else if (
    isRun(stream.name) &&
    hashAt(stream, 1) !== NO_HASH &&
    (leaf.opened !== stream.opened || leaf.team !== stream.team)
  ) {
    flag('altered', stream.name, 'The log files this run under another time or team than its first event.');
  }
}

function checkCover(stream: Stream, flag: Flag): void {
  const { name, length, sealedTo } = stream;
  if (sealedTo > length)
    flag('missing', name, `${span(length + 1, sealedTo)} in the log but not in the bundle.`);
  // With its first event a stream loses the name that the log knows it by.
  if (sealedTo < length && hashAt(stream, 1) !== NO_HASH)
    flag('altered', name, `${span(sealedTo + 1, length)} not in the log.`);
}

function checkGrowth(
  earlier: Checkpoint,
  { checkpoint: now, epochs }: Manifest,
  rootThen: string | undefined,
  flag: Flag,
): void {
  const place = 'the earlier checkpoint';
  const restore = undoneBy(earlier, epochs);
  if (earlier.log !== now.log) {
    flag('altered', place, 'It belongs to another installation’s log.');
  } else if (restore && rootThen !== earlier.root) {
    flag('missing', place, `It covers events that a restore lost. ${describeEpoch(restore)}`);
  } else if (earlier.size > now.size && earlier.time > now.time) {
    flag('missing', place, 'It is newer than the bundle, so the bundle cannot prove anything about it.');
  } else if (earlier.size > now.size) {
    flag('altered', place, `The log has shrunk from ${earlier.size} leaves to ${now.size}.`);
  } else if (rootThen === undefined) {
    flag('missing', place, `The bundle has no proof for it. Export again with since=${earlier.size}.`);
  } else if (rootThen !== earlier.root) {
    flag(
      'altered',
      place,
      `The log’s first ${earlier.size} leaves have been rewritten since ${earlier.time}.`,
    );
  }
}

/** One pass over the tree gives inclusion, consistency with an earlier checkpoint, and completeness. */
export async function checkProofs(
  chunks: AsyncIterable<Uint8Array>,
  manifest: Manifest,
  { streams, retired, earlier }: Events & { earlier: Checkpoint | undefined },
  flag: Flag,
): Promise<void> {
  const { checkpoint, period } = manifest;
  const inLog = new Map(
    [...streams.values()].map((one) => [isRun(one.name) ? one.name : hashAt(one, 1), one]),
  );
  const anyOpen = [...streams.values()].some(({ name, ended }) => isRun(name) && !ended);
  const safelyAfter = period && new Date(Date.parse(period.to) + SEALING_MARGIN_MS).toISOString();
  const frontier = emptyFrontier();
  const absent = new Set<string>();
  let rootThen = earlier?.size === 0 ? rootOf(frontier) : undefined;
  // True while every leaf since before the period has been shown.
  let unbroken = true;
  let covered = false;

  await eachLine(chunks, (bytes, number) => {
    const line = proofLineSchema.safeParse(jsonOf(bytes)).data;
    if (!line || ('level' in line && !fits(frontier, line.level)))
      return flag('altered', lineOf(FILES.proofs, number), 'This is no leaf or subtree of the log.');
    extend(frontier, 'level' in line ? line : { level: 0, hash: leafHash(bytes) });
    if (frontier.size === earlier?.size) rootThen = rootOf(frontier);
    if ('level' in line) return void (unbroken = false);

    if (period?.from && line.sealed < period.from) unbroken = true;
    // An open run's last sealed event could lie anywhere up to the end of the log.
    if (unbroken && !anyOpen && safelyAfter && line.sealed >= safelyAfter) covered = true;
    const stream = inLog.get(line.stream);
    if (stream) return checkLeaf(line, stream, flag);
    if ((period && !isIn(period, line)) || line.opened === null || absent.has(line.stream)) return;
    absent.add(line.stream);
    const beganBy = retired.get(line.stream);
    if (beganBy === undefined)
      flag(
        'missing',
        line.stream,
        `The log holds this run, begun at ${line.opened}, but the bundle does not.`,
      );
    else if (Date.parse(line.opened) > beganBy)
      flag('missing', line.stream, `This run, begun at ${line.opened}, was retired before its time.`);
  });

  for (const stream of streams.values()) checkCover(stream, flag);
  if (frontier.size !== checkpoint.size || rootOf(frontier) !== checkpoint.root)
    return flag('altered', FILES.proofs, 'The leaves and subtrees do not add up to the signed checkpoint.');
  if (period && (period.to > checkpoint.time || !(covered || unbroken)))
    flag(
      'missing',
      FILES.proofs,
      'Part of the period’s log is not shown, so a run could have been left out.',
    );
  if (earlier) checkGrowth(earlier, manifest, rootThen, flag);
}
