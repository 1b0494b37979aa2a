import { formatUsd, toUsd } from '../../domain/money';
import type { CacheFacts } from '../../planning/cache/facts';

const WITHHELD: Record<NonNullable<CacheFacts['withheld']>, string> = {
  unhealthy: 'one of its agents is unavailable',
  new_contract: 'one of its contracts has changed',
  new_offer: 'it was planned with other agents or limits',
  action_not_asked: 'the request may not ask for what it does',
  extra_part: 'the request may ask for more than it does',
};

export function cacheSentences({ hit, check, withheld }: CacheFacts = {}): string[] {
  if (check) {
    const found = check.agreed ? 'The two agree.' : 'The two differ, which counts against the template.';
    return [`A cached template matched, and the request was planned afresh to check it. ${found}`];
  }
  if (withheld) return [`A cached template was close, but ${WITHHELD[withheld]}.`];
  if (!hit) return [];
  const { by, successes, meanMicros, savedMicros } = hit;
  return [
    by === 'agreement' ? 'The built-in planner came to the same steps.' : '',
    `The template takes this request’s own values, and has cost ${formatUsd(toUsd(meanMicros))} on average`,
    successes === 1 ? 'over 1 successful run.' : `over ${successes} successful runs.`,
    savedMicros > 0 ? `That saved about ${formatUsd(toUsd(savedMicros))} of planning.` : '',
  ];
}
