import { z } from 'zod';
import { PRINCIPAL_INCLUDE, toPrincipal } from '../../../access/principals';
import type { RunContext } from '../../../calls/context';
import { tierSchema, type Capability } from '../../../domain/capability';
import type { Envelope } from '../../../domain/envelope';
import { Refusal, notFound } from '../../../domain/errors';
import { requestSchema } from '../../../domain/plan';
import { stepInputSchema } from '../../../domain/result';
import { priorityModeSchema } from '../../../domain/use-case';
import { createContent } from '../../../evidence/content';
import type { Platform } from '../../../platform/platform';
import { configurationAt, latestRelease } from '../../../policy/configuration';
import { USE_CASES } from '../../../policy/use-cases';
import type { Registry } from '../../../registry/view';
import type { FoundRun } from '../../../runs/read/find';
import type { Directory, Recorded } from '../../story/record';
import type { SkillThen } from '../../story/terms';

interface RunRecord {
  run: FoundRun;
  events: Recorded[];
  known: Map<string, unknown>;
  directory: Directory;
}

const termsSchema = z.object({ tier: tierSchema, reservedMicros: z.int() });

/** The skill that an event names, with the contract, tier and price that it had then, and retired or not. */
export function asItWas(skill: SkillThen, event: Recorded | undefined): Capability | undefined {
  const terms = termsSchema.safeParse(event?.data).data;
  const then = event && skill(event);
  if (!terms || !then) return undefined;
  const priceMicros = then.priceMicros === null ? null : terms.reservedMicros;
  return { ...then, tier: terms.tier, priceMicros, permittedRoles: [], permittedTeamIds: [] };
}

/** Attributes are personal, so no event holds them. But the gate saw to it that each bound argument was one. */
function boundAttributes({ events, known, directory }: RunRecord): Record<string, string> {
  const pairs = events.flatMap((event) => {
    const args = stepInputSchema.safeParse(known.get(event.payloads.input?.id ?? '')).data?.data;
    return Object.entries(directory.skill(event)?.bindings ?? {}).flatMap(([name, attribute]) => {
      const value = args?.[name];
      return typeof value === 'string' ? [[attribute, value] as const] : [];
    });
  });
  return Object.fromEntries(pairs);
}

/** A registry in which these skills are the only members of their families. */
export function pinnedTo(registry: Registry, capabilities: Capability[]): Registry {
  const byFamily = new Map(registry.byFamily);
  for (const { family } of capabilities)
    byFamily.set(
      family,
      capabilities.filter((one) => one.family === family),
    );
  const byId = new Map(registry.byId);
  for (const one of capabilities) byId.set(one.id, one);
  return { ...registry, byFamily, byId };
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
  record: RunRecord,
  release: number,
): Promise<RunContext> {
  const { run, events, known, directory } = record;
  const row = await platform.db.principal.findUniqueOrThrow({
    where: { id: run.principalId },
    include: PRINCIPAL_INCLUDE,
  });
  // A child run is begun by an agent, which has no roles.
  const { actor } = events[0] ?? {};
  const roles = actor?.id === row.id ? actor.roles : row.roles;
  const principal = toPrincipal({
    ...row,
    roles,
    teamId: run.teamId,
    disabledAt: null,
    expiresAt: null,
    onBehalfOf: null,
  });
  if (!principal) throw notFound('requester');
  const now = run.createdAt.getTime();
  return {
    platform,
    principal: { ...principal, attributes: { ...principal.attributes, ...boundAttributes(record) } },
    release,
    now,
    runId: run.id,
    dry: true,
    pressed: false,
    stops: [],
    envelope: { ...(await envelopeAt(platform, run, release)), hedging: false, deferredUntil: undefined },
    priorityMode: priorityModeSchema.parse(run.priorityMode),
    request: requestSchema.parse(known.get(run.requestId)),
    registry: pinnedTo(
      directory.registry,
      events.flatMap((event) => asItWas(directory.skill, event) ?? []),
    ),
    content: createContent(platform, { caseId: null, runId: null, subjects: [] }, () => now, known),
    permits: { hasRoom: () => true, take: () => Promise.resolve(null), giveBack() {}, giveBackAll() {} },
  };
}
