import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Badge, type Tone } from '@/components/ui/badge';
import { labelOf } from '@/server/domain/fields';
import { PARTS } from '@/server/domain/release';

export type Release = Outputs['releases']['list']['items'][number];
export type Candidate = NonNullable<Outputs['releases']['status']['candidate']>;

const STANDINGS: Record<Release['standing'], [Tone, string] | null> = {
  live: ['ok', 'Live'],
  canary: ['accent', 'On canary'],
  candidate: ['accent', 'In the candidate'],
  rolled_back: ['warn', 'Rolled back'],
  gathered: ['neutral', 'Part of a candidate'],
  earlier: null,
};

export function StandingBadge({ standing }: Pick<Release, 'standing'>): ReactNode {
  const look = STANDINGS[standing];
  return look && <Badge tone={look[0]}>{look[1]}</Badge>;
}

/** Their keys are ids, or say nothing. */
const UNNAMED = ['agent_version', 'tool_version', 'reconciliation', 'thresholds', 'knowledge', 'savings'];

/** What was saved in a release, in a line. */
export function summaryOf({ id, restores, saved }: Release): string {
  if (id === 0) return 'The built-in configuration';
  if (restores !== null) return `Restores release ${restores}`;
  return [...new Set(saved.map(({ kind }) => kind))]
    .map((kind) => {
      const label = PARTS[kind]?.label ?? labelOf(kind);
      const keys = saved
        .filter((one) => one.kind === kind)
        .map(({ key, retired }) => (retired ? `${key} (retired)` : key));
      return UNNAMED.includes(kind) ? label : `${label}: ${keys.join(', ')}`;
    })
    .join(' · ');
}

/** A release among others in a list of choices. */
export function lineOf(release: Release): string {
  const standing = STANDINGS[release.standing]?.[1].toLowerCase();
  return `${release.id}${standing ? ` (${standing})` : ''} · ${release.name ?? summaryOf(release)}`;
}

/** For a dialog that closes once its mutation has succeeded. */
export const closing = (onSuccess: () => void): { meta: { inlineError: true }; onSuccess: () => void } => ({
  meta: { inlineError: true },
  onSuccess,
});
