import { sealPayload } from '../evidence/payloads';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { configurationAt, currentRelease } from '../policy/configuration';
import { USE_CASES } from '../policy/use-cases';
import type { Payer } from './payer';

const CHECK_MS = 600_000;
const DAY_MS = 86_400_000;

/** Content from outside a run has no run to expire with, so it names its use case among its subjects. */
const tagOf = (useCaseKey: string): string => `use_case:${useCaseKey}`;

export function sealContent(
  { keys }: Platform,
  { run, actor, useCaseKey }: Payer,
  content: object,
): ({ name: string } & ReturnType<typeof sealPayload>)[] {
  const scope = run
    ? { caseId: run.caseId, runId: run.runId, subjects: [run.principalId] }
    : { caseId: null, runId: null, subjects: [actor.id, tagOf(useCaseKey)] };
  return Object.entries(content).map(([name, value]) => ({
    name,
    ...sealPayload(keys, value, { ...scope, retention: 'content' }, new Date()),
  }));
}

/** Drops the prompts and replies of calls outside runs once their use case's time for content is up. */
export async function expireKeptContent(platform: Platform, now = Date.now()): Promise<void> {
  for (const { key, body } of (
    await configurationAt(platform, USE_CASES, await currentRelease(platform))
  ).values()) {
    const { digestsOnly, content } = body.retention;
    const cutOff = new Date(now - (digestsOnly ? 0 : content.days * DAY_MS));
    await platform.db.payload.deleteMany({
      where: { caseId: null, runId: null, subjects: { has: tagOf(key) }, createdAt: { lte: cutOff } },
    });
  }
}

export function startKeptContentExpiry(platform: Platform): void {
  repeat(platform, 'kept prompts', CHECK_MS, () => expireKeptContent(platform));
}
