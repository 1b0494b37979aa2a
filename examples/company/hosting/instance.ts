import { setTimeout as sleep } from 'node:timers/promises';
import { DateTime } from 'luxon';
import { Failed, type Agent } from '../../../server/kit';
import type { ExampleAgent } from '../agents/agent';
import type { Ledger } from '../agents/ledger';
import { recordsOn } from '../data/records';

const TIMEOUT_MS = 5000;

export const CONDITIONS = ['healthy', 'slow', 'throttled', 'broken'] as const;

/** One running copy of an agent. */
export interface Instance {
  key: string;
  agent: ExampleAgent;
  url: string;
  cardUrl: string;
  condition: (typeof CONDITIONS)[number];
  /** Calls received since the demo started. */
  calls: number;
}

/** An instance as the kit serves it, with the pace and the faults of a real service. */
export function kitAgentOf(instance: Instance, ledger: Ledger): Agent {
  const { team, skills, latencyMs, failureRate = 0, ...agent } = instance.agent;
  return {
    ...agent,
    organization: team,
    skills: skills.map(({ tier, priceUsd, answer, ...skill }) => ({
      ...skill,
      riskTier: tier ?? 1,
      idempotent: !tier,
      costUsd: priceUsd,
      timeoutMs: TIMEOUT_MS,
      async run(input, { text, grant }) {
        instance.calls += 1;
        await sleep(instance.condition === 'slow' ? 2 * TIMEOUT_MS : latencyMs * (0.5 + Math.random()));
        if (Math.random() < failureRate) throw new Failed('The index is being rebuilt.');
        return answer(input, { text, grant, ledger, records: recordsOn(DateTime.utc()) });
      },
    })),
  };
}
