import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { closeErased } from './erased';
import { checkStaffing } from './queues/unstaffed';
import { ringAlarms } from './sla/ring';
import { indexUnreviewed } from './related/unreviewed';

export function startReview(platform: Platform): void {
  const again = repeat(platform, 'review alarms', 1000, async () => {
    if (await ringAlarms(platform)) again();
  });
  repeat(platform, 'unreviewed actions', 2000, () => indexUnreviewed(platform));
  repeat(platform, 'erased reviews', 30_000, () => closeErased(platform));
  repeat(platform, 'queue staffing', 60_000, () => checkStaffing(platform));
}
