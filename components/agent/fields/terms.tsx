import type { ReactNode } from 'react';
import { TIERS } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Checkbox, Field, Input, Select } from '@/components/ui/field';
import { DEFAULT_TIMEOUT_MS, tierSchema, type Tier } from '@/server/domain/capability';
import { formatUsd, toUsd, UNPRICED_ESTIMATE } from '@/server/domain/money';
import type { Skill } from '../types';

type Claims = Skill['claims'];
type Terms = Pick<Skill, 'riskTier' | 'idempotent' | 'delegates' | 'costUsd' | 'timeoutMs'>;

/** A skill's terms as they are typed. */
export interface TermsDraft {
  tier: string;
  idempotent: boolean;
  delegates: boolean;
  price: string;
  seconds: string;
}

export const ESTIMATE = formatUsd(toUsd(UNPRICED_ESTIMATE));

export function draftOf(skill: Skill): TermsDraft {
  const { classified, riskTier, idempotent, delegates, costUsd, timeoutMs } = skill;
  return {
    tier: classified ? String(riskTier) : '',
    idempotent,
    delegates,
    price: String(costUsd ?? ''),
    seconds: String(timeoutMs / 1000),
  };
}

/** The card's price and time-out are filled in. What it says of its own safety is not. */
export function firstDraftOf({ costUsd, timeoutMs = DEFAULT_TIMEOUT_MS }: Claims): TermsDraft {
  return {
    tier: '',
    idempotent: false,
    delegates: false,
    price: String(costUsd ?? ''),
    seconds: String(timeoutMs / 1000),
  };
}

export function termsOf({ tier, idempotent, delegates, price, seconds }: TermsDraft): Partial<Terms> {
  return {
    riskTier: tierSchema.safeParse(Number(tier)).data,
    idempotent,
    delegates,
    costUsd: price === '' ? null : Number(price),
    timeoutMs: Math.round(Number(seconds) * 1000),
  };
}

export function describeClaims({ riskTier, idempotent }: Claims, claimant = 'card'): string {
  const retry = idempotent === undefined ? [] : [idempotent ? 'safe to retry' : 'not safe to retry'];
  return `The ${claimant} claims that this is ${[...(riskTier ? [`tier ${riskTier}`] : []), ...retry].join(' and ')}.`;
}

const TIER_OPTIONS = [
  { value: '', label: 'Choose a tier' },
  ...([1, 2, 3] satisfies Tier[]).map((tier) => ({
    value: String(tier),
    label: `${tier}: ${TIERS[tier].meaning}`,
  })),
];

interface Props {
  draft: TermsDraft;
  claims: Claims;
  onChange: (draft: TermsDraft) => void;
  forTool?: boolean;
}

export function TermsFields({ draft, claims, onChange, forTool }: Props): ReactNode {
  const change = (fields: Partial<TermsDraft>): void => onChange({ ...draft, ...fields });
  const claimed = {
    tier: String(claims.riskTier ?? draft.tier),
    idempotent: claims.idempotent ?? draft.idempotent,
  };
  return (
    <div className="grid gap-3">
      {(claimed.tier !== draft.tier || claimed.idempotent !== draft.idempotent) && (
        <Callout
          action={
            <Button size="sm" onClick={() => change(claimed)}>
              Accept the claim
            </Button>
          }
        >
          {describeClaims(claims, forTool ? 'server' : 'card')} That counts only if you accept it.
        </Callout>
      )}
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-[2fr_1.3fr_1fr]">
        <Field label="Risk tier" hint="A tier 3 call waits for a reviewer." className="max-sm:col-span-2">
          <Select required options={TIER_OPTIONS} value={draft.tier} onChange={(tier) => change({ tier })} />
        </Field>
        <Field label="Price a call, in $" hint={`0 is free. Left empty, ${ESTIMATE} is reserved.`}>
          <Input
            type="number"
            min={0}
            max={1_000_000}
            step="any"
            placeholder="Unknown"
            value={draft.price}
            onChange={(event) => change({ price: event.target.value })}
          />
        </Field>
        <Field label="Time-out, in seconds">
          <Input
            type="number"
            required
            min={0.001}
            max={3600}
            step="any"
            value={draft.seconds}
            onChange={(event) => change({ seconds: event.target.value })}
          />
        </Field>
      </div>
      <div className="grid gap-x-3 sm:grid-cols-2">
        <Checkbox
          label="Safe to retry"
          hint="The same call twice does no more than once."
          checked={draft.idempotent}
          onChange={(idempotent) => change({ idempotent })}
        />
        {!forTool && (
          <Checkbox
            label="May start child runs"
            hint="Within the limits of the run that calls it."
            checked={draft.delegates}
            onChange={(delegates) => change({ delegates })}
          />
        )}
      </div>
    </div>
  );
}
