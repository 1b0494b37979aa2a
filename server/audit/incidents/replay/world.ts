import { z } from 'zod';
import { PRINCIPAL_INCLUDE, toPrincipal } from '../../../access/principals';
import type { RunContext } from '../../../calls/context';
import { tierSchema, type Capability } from '../../../domain/capability';
import type { Envelope } from '../../../domain/envelope';
import { Refusal, notFound } from '../../../domain/errors';
import { requestSchema } from '../../../domain/plan';
import { priorityModeSchema } from '../../../domain/use-case';
import { createContent } from '../../../evidence/content';
import type { Platform } from '../../../platform/platform';
import { configurationAt, latestRelease } from '../../../policy/configuration';
import { USE_CASES } from '../../../policy/use-cases';
import { registryView, type Registry } from '../../../registry/view';
import type { FoundRun } from '../../../runs/find';
import type { Recorded } from '../../story/record';

const termsSchema = z.object({ capabilityId: z.string(), tier: tierSchema, reservedMicros: z.int() });

/** The skill that an event names, at the tier and price that it had then, and retired or not. */
export function asItWas({ byId }: Registry, event: Recorded | undefined): Capability | undefined {
  const terms = termsSchema.safeParse(event?.data).data;
  const now = terms && byId.get(terms.capabilityId);
  if (!terms || !now) return undefined;
  const priceMicros = now.priceMicros === null ? null : terms.reservedMicros;
  return { ...now, tier: terms.tier, priceMicros, permittedRoles: [], permittedTeamIds: [] };
}

/** A registry in which these skills are the only members of their families. */
export function pinnedTo(registry: Registry, capabilities: Capability[]): Registry {
  const byFamily = new Map(registry.byFamily);
  for (const { family } of capabilities)
    byFamily.set(
      family,
      capabilities.filter((one) => one.family === family),
    );
  return { ...registry, byFamily };
}

/** The run's limits under another release. A limit that its caller had narrowed stays narrowed. */
async function envelopeAt(platform: Platform, run: FoundRun, release: number): Promise<Envelope> {
  const { envelope } = run.state;
  if (release === run.releaseId) return envelope;
  if (release > (await latestRelease(platform.db))) throw notFound('release');
  const limitsAt = async (at: number): Promise<Partial<Envelope> | undefined> =>
    (await configurationAt(platform, USE_CASES, at)).get(run.useCaseKey)?.body.limits;
  const [then, asked] = [await limitsAt(run.releaseId), await limitsAt(release)];
  if (!asked) throw new Refusal('invalid', `The run’s use case did not exist in release ${release}.`);
  const narrowed = envelope.costLimitMicros !== then?.costLimitMicros;
  const costLimitMicros = Math.min(
    asked.costLimitMicros ?? 0,
    narrowed ? envelope.costLimitMicros : Infinity,
  );
  return { ...envelope, ...asked, costLimitMicros };
}

/** A world in which nothing can happen: the run is dry, its content stays in memory, and it holds no permits. */
export async function dryContext(
  platform: Platform,
  { run, events, known }: { run: FoundRun; events: Recorded[]; known: Map<string, unknown> },
  release: number,
): Promise<RunContext> {
  const row = await platform.db.principal.findUniqueOrThrow({
    where: { id: run.principalId },
    include: PRINCIPAL_INCLUDE,
  });
  const roles = events[0]?.actor.roles ?? row.roles;
  const principal = toPrincipal({ ...row, roles, disabledAt: null, expiresAt: null, onBehalfOf: null });
  if (!principal) throw notFound('requester');
  const registry = await registryView(platform);
  const now = run.createdAt.getTime();
  return {
    platform,
    principal,
    release,
    now,
    runId: run.id,
    dry: true,
    pressed: false,
    stops: [],
    envelope: { ...(await envelopeAt(platform, run, release)), hedging: false },
    priorityMode: priorityModeSchema.parse(run.priorityMode),
    request: requestSchema.parse(known.get(run.requestId)),
    registry: pinnedTo(
      registry,
      events.flatMap((event) => asItWas(registry, event) ?? []),
    ),
    content: createContent(platform, { caseId: null, runId: null, subjects: [] }, () => now, known),
    permits: { hasRoom: () => true, take: () => Promise.resolve(null), giveBack() {}, giveBackAll() {} },
  };
}
