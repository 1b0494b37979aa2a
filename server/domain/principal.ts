import { z } from 'zod';
import { grantSchema, keyScopeSchema, roleSchema } from './roles';

/** All that a limited auditor may see: runs that began from `from` and before `to`, in these teams. */
export const auditScopeSchema = z
  .object({
    from: z.iso.datetime().nullable(),
    to: z.iso.datetime().nullable(),
    /** Empty means every team. */
    teamIds: z.array(z.uuid()).max(200),
  })
  .refine(({ from, to }) => !from || !to || Date.parse(from) < Date.parse(to), 'must end after it begins');
export type AuditScope = z.infer<typeof auditScopeSchema>;

export const principalSchema = z.object({
  id: z.string(),
  kind: z.enum(['person', 'key', 'agent', 'end_user', 'system']),
  name: z.string(),
  roles: z.array(roleSchema),
  grants: z.array(grantSchema),
  teamId: z.string(),
  /** Every team that the principal belongs to, the home team included. */
  teamIds: z.array(z.string()),
  attributes: z.record(z.string(), z.string()),
  /** The use cases it may pick, the default first. */
  useCaseKeys: z.array(z.string()),
  onBehalfOfId: z.string().nullable(),
  /** For an application that may act for its own end users, the attributes that it may state. */
  vouchesFor: z.array(z.string()).nullish(),
  /** For an end user, the person who made their application's key. */
  makerId: z.string().nullish(),
  auditScope: auditScopeSchema.nullish(),
  /** For a key. With none, it may do all that its roles allow. */
  scopes: z.array(keyScopeSchema).optional(),
});
export type Principal = z.infer<typeof principalSchema>;

const NIL = '00000000-0000-0000-0000-000000000000';

/** Signalbox itself, as the actor of what nobody asked for. */
export const SYSTEM: Principal = {
  id: NIL,
  kind: 'system',
  name: 'Signalbox',
  roles: ['admin'],
  grants: [],
  teamId: NIL,
  teamIds: [],
  attributes: {},
  useCaseKeys: [],
  onBehalfOfId: null,
};
