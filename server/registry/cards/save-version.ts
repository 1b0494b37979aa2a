import { cardSchema, type Card } from '../../a2a/card';
import { Refusal } from '../../domain/errors';
import type { JsonObject } from '../../domain/json';
import { canonicalJson, sha256 } from '../../evidence/digest';
import { asJson } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';
import type { Tx } from '../../platform/transaction';
import { familyFor, sameContract } from '../family';
import { MAX_INSTANCES, type CardSettings } from '../inputs';
import { demandReachable, type ObtainedCard } from './obtain';
import {
  applySettings,
  checkTerms,
  settingsFromCard,
  termsAsColumns,
  termsAsData,
  termsIn,
  UNCLASSIFIED,
} from '../skill-terms';

export const cardDigest = (card: Card): string => sha256(canonicalJson(card));

export interface VersionInput extends ObtainedCard {
  /** Where the version is served. The first is the one that the card came from. */
  endpoints: string[];
  serverless?: boolean;
  settings: CardSettings;
}

type Earlier = Prisma.AgentVersionGetPayload<{ include: { capabilities: true } }>;

/**
 * Makes the agent's rows agree with a card: a new version for a new version number, the same rows otherwise.
 * The agent must be locked. Resolves with the version's id and what the caller should record.
 */
export async function saveVersion(
  tx: Tx,
  agentId: string,
  input: VersionInput,
): Promise<JsonObject & { versionId: string; instanceIds: string[] }> {
  const { card, cardUrl, warnings } = input;
  const find = (where: Prisma.AgentVersionWhereInput): Promise<Earlier | null> =>
    tx.db.agentVersion.findFirst({
      where: { agentId, ...where },
      include: { capabilities: true },
      orderBy: { id: 'desc' },
    });
  const earlier = (await find({ version: card.version })) ?? (await find({}));

  const columns = { card: asJson(card), warnings, ...(cardUrl && { cardUrl }), refreshedAt: new Date() };
  const { id: versionId } = await tx.db.agentVersion.upsert({
    where: { agentId_version: { agentId, version: card.version } },
    create: { ...columns, agentId, version: card.version, createdAt: tx.now },
    update: { ...columns, status: 'active', pending: Prisma.DbNull, refreshError: null },
    select: { id: true },
  });
  const skills = await saveSkills(tx, { agentId, versionId }, input, earlier);
  const instanceIds = await addInstances(tx, versionId, input);
  const superseded = earlier ? await supersede(tx, agentId, versionId, input) : [];
  const signedBy = card.signedBy?.thumbprint ?? null;
  return { versionId, cardDigest: cardDigest(card), signedBy, skills, instanceIds, superseded };
}

async function saveSkills(
  tx: Tx,
  owner: { agentId: string; versionId: string },
  { card, settings }: VersionInput,
  earlier: Earlier | null,
): Promise<JsonObject[]> {
  const { skills = {}, acceptClaims = false, riskTier, idempotent, delegates, costUsd, timeoutMs } = settings;
  const keys = card.skills.map((skill) => skill.id);
  const stray = Object.keys(skills).find((key) => !keys.includes(key));
  if (stray !== undefined) throw new Refusal('invalid', `The card has no skill with the id “${stray}”.`);
  const earlierSkills = cardSchema.safeParse(earlier?.card).data?.skills;
  const { versionId } = owner;

  const saved: JsonObject[] = [];
  for (const skill of card.skills) {
    const { id: key, claims, inputSchema, outputSchema, ...wording } = skill;
    const row = earlier?.capabilities.find((capability) => capability.key === key);
    const before = row ? termsIn(row) : UNCLASSIFIED;
    const terms = [
      settingsFromCard(
        before,
        skill,
        earlierSkills?.find(({ id }) => id === key),
        acceptClaims,
      ),
      { riskTier, idempotent, delegates, costUsd, timeoutMs },
      skills[key] ?? {},
    ].reduce(applySettings, before);
    checkTerms(key, terms);

    const comparable = { ...terms, description: skill.description };
    const staysInFamily = row && sameContract(before, comparable);
    const family = staysInFamily ? row.family : await familyFor(tx, key, comparable);
    const columns = { ...wording, ...termsAsColumns(terms), family, withdrawn: false };
    const { id } = await tx.db.capability.upsert({
      where: { versionId_key: { versionId, key } },
      create: { ...columns, ...owner, key },
      update: columns,
      select: { id: true },
    });
    saved.push({ capabilityId: id, ...termsAsData(terms) });
  }
  await tx.db.capability.updateMany({
    where: { versionId, key: { notIn: keys } },
    data: { withdrawn: true },
  });
  return saved;
}

export async function addInstances(
  tx: Tx,
  versionId: string,
  {
    card,
    cardUrl,
    endpoints,
    serverless,
  }: Pick<VersionInput, 'card' | 'cardUrl' | 'endpoints' | 'serverless'>,
): Promise<string[]> {
  const { transport, protocolVersion, tenant, streaming, push } = card;
  const wire = { transport, protocolVersion, tenant, streaming, push };
  await tx.db.instance.updateMany({ where: { versionId }, data: wire });
  const ids: string[] = [];
  for (const endpoint of new Set(endpoints)) {
    demandReachable(tx.platform, endpoint);
    // A card that is hosted elsewhere says nothing about whether the instance is up.
    const servesCard =
      cardUrl && endpoint === endpoints[0] && new URL(cardUrl).origin === new URL(endpoint).origin;
    // Nothing would clear the missed probes of an instance that is no longer probed.
    const columns = {
      serverless,
      ...(serverless && { missedProbes: 0 }),
      ...(servesCard && { probeUrl: cardUrl }),
    };
    const { id } = await tx.db.instance.upsert({
      where: { versionId_endpoint: { versionId, endpoint } },
      create: { ...columns, ...wire, versionId, endpoint, createdAt: tx.now },
      update: columns,
      select: { id: true },
    });
    ids.push(id);
  }
  if ((await tx.db.instance.count({ where: { versionId } })) > MAX_INSTANCES)
    throw new Refusal('invalid', `A version can have ${MAX_INSTANCES} instances at most.`);
  return ids;
}

/** Versions stand side by side only at different endpoints. One whose every endpoint now serves this card is gone. */
async function supersede(
  tx: Tx,
  agentId: string,
  versionId: string,
  { endpoints, cardUrl }: VersionInput,
): Promise<string[]> {
  const others = { agentId, id: { not: versionId } };
  if (cardUrl)
    await tx.db.agentVersion.updateMany({
      where: { ...others, cardUrl },
      data: { cardUrl: null, pending: Prisma.DbNull },
    });
  const replaced = await tx.db.agentVersion.findMany({
    where: { ...others, status: { not: 'retired' }, instances: { every: { endpoint: { in: endpoints } } } },
    select: { id: true },
  });
  const ids = replaced.map(({ id }) => id);
  await tx.db.instance.deleteMany({
    where: {
      endpoint: { in: endpoints },
      version: { agentId, id: { notIn: [versionId, ...ids] }, status: 'active' },
    },
  });
  // Deprecated and not retired, so that an approval that is bound to the old version can still be carried out.
  await tx.db.agentVersion.updateMany({ where: { id: { in: ids } }, data: { status: 'deprecated' } });
  await tx.db.capability.updateMany({ where: { versionId: { in: ids } }, data: { withdrawn: true } });
  return ids;
}

/** The card at an address has moved on from the endpoint that it used to name. */
export async function dropFormerEndpoint(
  tx: Tx,
  agentId: string,
  { card, cardUrl }: ObtainedCard,
  kept: string[],
): Promise<void> {
  if (!cardUrl) return;
  const version = await tx.db.agentVersion.findFirst({ where: { agentId, cardUrl } });
  const former = cardSchema.safeParse(version?.card).data?.endpoint;
  if (version && former && former !== card.endpoint && !kept.includes(former))
    await tx.db.instance.deleteMany({ where: { versionId: version.id, endpoint: former } });
}
