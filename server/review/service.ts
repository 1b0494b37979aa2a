import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { checkStaffing } from './queues/unstaffed';
import { ringAlarms } from './sla/ring';

export function startReviewClocks(platform: Platform): void {
  const again = repeat(platform, 'review alarms', 1000, async () => {
    if (await ringAlarms(platform)) again();
  });
  repeat(platform, 'queue staffing', 60_000, () => checkStaffing(platform));
}
