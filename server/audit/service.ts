import { dispatchHold } from '../platform/dispatch-hold';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { indexRuns } from './index-runs';
import { outsideOf } from './integrity/outside';
import { publishCheckpoint } from './integrity/publish';
import { selfCheck } from './integrity/self-check';
import { anyDigestsOnly, expireContent } from './retention/expire';
import { expireLoose } from './retention/loose';

const PUBLISH_MS = 5000;
const CHECK_MS = 10_000;
const INDEX_MS = 1000;
const EXPIRE_MS = 5000;
const DIGESTS_ONLY_MS = 1000;
const LOOSE_MS = 60_000;

export function checkAuditSettings(platform: Platform): void {
  outsideOf(platform);
}

export function startAudit(platform: Platform): void {
  repeat(platform, 'publish checkpoints', PUBLISH_MS, () => publishCheckpoint(platform));
  repeat(platform, 'self-check', CHECK_MS, () => selfCheck(platform));
  // Often enough that the events are still in memory.
  repeat(platform, 'index runs', INDEX_MS, () => indexRuns(platform));
  // A restore may have lost a legal hold or a longer retention, so nothing expires until it is released.
  const hold = dispatchHold(platform);
  // A few pages at a time, so that a backlog cannot hold up shutting down.
  const again = repeat(platform, 'expire content', EXPIRE_MS, async () => {
    if (!hold.restored && (await expireContent(platform, Date.now(), 5))) again();
  });
  repeat(platform, 'keep digests only', DIGESTS_ONLY_MS, async () => {
    if (await anyDigestsOnly(platform)) again();
  });
  const moreLoose = repeat(platform, 'expire loose content', LOOSE_MS, async () => {
    if (!hold.restored && (await expireLoose(platform))) moreLoose();
  });
}
