import { z } from 'zod';
import { LOCAL } from '../../access/sso/connect';
import { versionStatusSchema } from '../../domain/agent-health';
import { actorOf, type EventBody } from '../../domain/event';
import { jsonObjectSchema, type JsonObject } from '../../domain/json';
import { SYSTEM } from '../../domain/principal';
import { appendIn } from '../../evidence/append';
import { asJson, type Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';
import type { Tx } from '../../platform/transaction';
import { subjectOf, type Entry, type Journalled } from './entry';

/** Makes a change and, if it touched a row, records it as it was recorded the first time. */
export function again(
  change: (db: Db, entry: Entry) => Promise<{ count: number }>,
): (tx: Tx, entry: Entry) => Promise<boolean> {
  return async (tx, entry) => {
    if ((await change(tx.db, entry)).count === 0) return false;
    // The row stays out of the event: it may hold a password's hash, or what someone typed.
    const { row, ...data } = entry.data;
    await appendIn(
      tx,
      entry.stream,
      { type: entry.type, data: { ...data, firstMadeAt: entry.at } },
      actorOf(SYSTEM),
    );
    return true;
  };
}

/** Keeps a row beside the event's data, for a change that its event does not describe in full. */
export function withRow(
  read: (db: Db, id: string) => Promise<object | null>,
): NonNullable<Journalled['keep']> {
  return async (db: Db, event: EventBody): Promise<JsonObject | null> => {
    const row = await read(db, subjectOf(event));
    return row && { ...event.data, row };
  };
}

export const idIn = ({ data }: Entry, name: string): string => z.string().parse(data[name]);

const texts = z.array(z.string());
const standingSchema = z.object({
  passwordHash: z.string().nullable(),
  roles: texts,
  grants: texts,
  groups: texts,
  ssoIssuer: z.string().nullable(),
  ssoSubject: z.string().nullable(),
  followsGroups: z.boolean(),
  teamId: z.string(),
  otherTeamIds: texts,
  useCaseKeys: texts,
  attributes: jsonObjectSchema,
  auditScope: jsonObjectSchema.nullable(),
  vouchesFor: texts.nullish(),
  expiresAt: z.string().nullable(),
  disabledAt: z.string().nullable(),
});

const webhookRowSchema = z.object({
  name: z.string(),
  host: z.string(),
  sealed: z.base64(),
  format: z.string(),
  queueKeys: texts,
  endStates: texts,
  useCaseKeys: texts,
});

/** An account gets back its last known standing, so a role or a password that was taken away stays away. */
const ACCOUNT: Journalled = {
  what: 'Changes to accounts and passwords',
  keep: withRow((db, id) => db.principal.findUnique({ where: { id }, omit: { name: true, email: true } })),
  apply: again(async (db, entry) => {
    const { teamId, otherTeamIds, attributes, auditScope, vouchesFor, ...standing } = standingSchema.parse(
      entry.data.row,
    );
    const teams = await db.team.findMany({ where: { id: { in: [teamId, ...otherTeamIds] } } });
    const exists = (id: string): boolean => teams.some((team) => team.id === id);
    // The identity may have been moved here from another account.
    if (standing.ssoSubject) {
      const { ssoIssuer, ssoSubject } = standing;
      await db.principal.updateMany({
        where: { ssoIssuer, ssoSubject, NOT: { id: subjectOf(entry) } },
        data: LOCAL,
      });
    }
    return db.principal.updateMany({
      where: { id: subjectOf(entry) },
      data: {
        ...standing,
        // Someone who moved to a team that was lost must not find themselves back in the one that they left.
        ...(exists(teamId) ? { teamId } : { disabledAt: entry.at }),
        otherTeamIds: otherTeamIds.filter(exists),
        attributes: asJson(attributes),
        vouchesFor: vouchesFor ?? Prisma.DbNull,
        auditScope: auditScope ? asJson(auditScope) : Prisma.DbNull,
      },
    });
  }),
};

const toRedo = (what: string): Journalled => ({ what, keep: () => ({}) });

export const REVOCATIONS: Record<string, Journalled> = {
  'person.changed': ACCOUNT,
  'person.password_changed': ACCOUNT,
  'key.changed': { ...ACCOUNT, what: 'Changes to API keys' },
  'sign_in_policy.changed': {
    what: 'Changes to the group mapping and the rules for signing in',
    apply: again(async (db, { data: { version, ...body } }) => {
      const row = { id: 1, version: z.int().parse(version), body: asJson(body) };
      await db.signInPolicy.deleteMany();
      return db.signInPolicy.createMany({ data: row });
    }),
  },
  'key.revoked': {
    what: 'Revoked API keys',
    apply: again((db, entry) =>
      db.principal.updateMany({
        where: { id: subjectOf(entry), disabledAt: null },
        data: { disabledAt: entry.at },
      }),
    ),
  },
  'model_key.revoked': {
    what: 'Revoked model keys',
    apply: again((db, entry) =>
      db.modelKey.updateMany({
        where: { id: idIn(entry, 'keyId'), revokedAt: null },
        data: { revokedAt: entry.at },
      }),
    ),
  },
  'agent.credential_removed': {
    what: 'Removed credentials',
    apply: again((db, entry) => db.credential.deleteMany({ where: { id: idIn(entry, 'credentialId') } })),
  },
  'agent.status_changed': {
    what: 'Agents’ changes of status',
    apply: again((db, { data }) =>
      db.agentVersion.updateMany({
        where: { id: { in: texts.parse(data.versionIds) } },
        data: { status: versionStatusSchema.parse(data.status) },
      }),
    ),
  },
  'agent.updated': {
    what: 'Changes to who may use an agent',
    keep: withRow((db, id) =>
      db.agent.findUnique({ where: { id }, select: { permittedTeamIds: true, permittedRoles: true } }),
    ),
    apply: again((db, entry) =>
      db.agent.updateMany({
        where: { id: subjectOf(entry) },
        data: z.object({ permittedTeamIds: texts, permittedRoles: texts }).parse(entry.data.row),
      }),
    ),
  },
  'agent.identity_set': {
    what: 'Changes to agents’ identity tokens',
    apply: again((db, entry) =>
      db.agent.updateMany({
        where: { id: subjectOf(entry) },
        data: z.object({ identityToken: z.boolean(), tokenAudiences: texts }).parse(entry.data),
      }),
    ),
  },
  'tool.revoked': {
    what: 'Revoked entitlements',
    apply: again((db, entry) =>
      db.entitlement.deleteMany({ where: { toolId: subjectOf(entry), holderId: idIn(entry, 'holderId') } }),
    ),
  },
  'tool_server.removed': {
    what: 'Removed tool servers',
    apply: again(async (db, entry) => {
      const id = subjectOf(entry);
      await db.entitlement.deleteMany({ where: { tool: { serverId: id } } });
      await db.credential.deleteMany({ where: { agentId: id } });
      return db.toolServer.updateMany({ where: { id, removedAt: null }, data: { removedAt: entry.at } });
    }),
  },
  // An address that was given up must not be told of anything again.
  'webhook.changed': {
    what: 'Changed webhooks',
    keep: withRow(async (db, id) => {
      const row = await db.webhook.findUnique({ where: { id } });
      return row && { ...row, sealed: Buffer.from(row.sealed).toString('base64') };
    }),
    apply: again((db, entry) => {
      const { sealed, ...webhook } = webhookRowSchema.parse(entry.data.row);
      const data = { ...webhook, sealed: Buffer.from(sealed, 'base64') };
      return db.webhook.updateMany({ where: { id: subjectOf(entry) }, data });
    }),
  },
  'webhook.removed': {
    what: 'Removed webhooks',
    apply: again((db, entry) => db.webhook.deleteMany({ where: { id: subjectOf(entry) } })),
  },
  'stop.set': {
    what: 'Stop switches set',
    keep: withRow((db, id) =>
      db.stopSwitch.findUnique({
        where: { id },
        omit: { liftedAt: true, liftedById: true, liftedFor: true },
      }),
    ),
    // The journal is authenticated, so the row is one that this table held.
    apply: again((db, { data }) =>
      db.stopSwitch.createMany({ data: data.row as Prisma.StopSwitchCreateManyInput, skipDuplicates: true }),
    ),
  },
  'stop.lifted': {
    what: 'Stop switches lifted',
    apply: again((db, entry) =>
      db.stopSwitch.updateMany({
        where: { id: subjectOf(entry), liftedAt: null },
        data: { liftedAt: entry.at },
      }),
    ),
  },

  'person.created': toRedo('New accounts'),
  'key.created': toRedo('New API keys'),
  'reviewer.changed': toRedo('Changes to reviewers'),
  'configuration.saved': toRedo('Changes to the configuration'),
  'configuration.retired': toRedo('Changes to the configuration'),
  'release.rolled_back': toRedo('Rollbacks of a release'),
  'budget.saved': toRedo('Changes to budgets'),
  'budget.removed': toRedo('Changes to budgets'),
  'agent.registered': toRedo('New agents'),
  'agent.credential_set': toRedo('New credentials'),
  'skill.updated': toRedo('Changes to skills’ terms'),
  'instance.removed': toRedo('Removed instances'),
  'card_trust.changed': toRedo('Changes to trusted card keys'),
  'document.imported': toRedo('New documents'),
  'tool.entitled': toRedo('New entitlements'),
  'tool.updated': toRedo('Changes to tools’ terms'),
  'tool_server.changed': toRedo('Changes to tool servers'),
  'boundary.saved': toRedo('Changes to the owners of boundaries'),
  'alert_rule.saved': toRedo('Changes to alert rules'),
  'upstream.changed': toRedo('Changes to model providers'),
  'upstream.removed': toRedo('Changes to model providers'),
};
