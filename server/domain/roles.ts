import { z } from 'zod';

export const ROLES = ['admin', 'operator', 'owner', 'lead', 'reviewer', 'auditor', 'requester'] as const;
export const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

const EVERYONE = ROLES;

/** The one table of who may do what. The server enforces it and the console hides by it. */
const ROLES_WITH = {
  'self.manage': EVERYONE,
  'runs.start': ['admin', 'operator', 'owner', 'lead', 'reviewer', 'requester'],
  'runs.read': EVERYONE,
  'runs.read_team': ['lead', 'owner'],
  'runs.read_all': ['admin', 'operator', 'auditor'],
  'runs.cancel_any': ['admin', 'operator'],
  // No role reads other people's content: an admin grants it to a person by name.
  'content.read': [],
  'agents.read': EVERYONE,
  'agents.manage': ['admin', 'owner'],
  'agents.manage_all': ['admin'],
  'agents.announce': ['admin', 'owner'],
  'tools.read': ['admin', 'owner', 'lead', 'operator', 'auditor'],
  'tools.manage': ['admin', 'owner'],
  'inventory.read': ['admin', 'operator', 'auditor'],
  'reviews.decide': ['admin', 'reviewer', 'lead'],
  'reviews.oversee': ['admin', 'lead', 'auditor'],
  'queues.manage': ['admin', 'lead'],
  'adoption.read': ['admin', 'lead', 'owner', 'operator'],
  'adoption.configure': ['admin', 'lead'],
  'evidence.export': ['admin', 'auditor'],
  'evidence.oversee': ['admin', 'auditor'],
  'evidence.govern': ['admin'],
  'knowledge.read': ['admin', 'owner', 'lead', 'operator', 'auditor'],
  'knowledge.manage': ['admin', 'owner', 'lead'],
  'knowledge.withdraw': ['admin', 'owner', 'lead', 'operator'],
  'knowledge.govern': ['admin'],
  'memory.manage': ['admin'],
  'metrics.read': ['admin', 'operator'],
  'stops.manage': ['admin', 'operator'],
  // Short of stops.manage, only those of the boundaries that a person owns.
  'alerts.answer': ['admin', 'operator', 'owner', 'lead', 'auditor'],
  'releases.read': ['admin', 'operator', 'auditor'],
  'releases.manage': ['admin', 'operator'],
  'models.call': ['admin', 'owner', 'operator'],
  'models.manage': ['admin'],
  'budgets.manage': ['admin'],
  'costs.read': ['admin', 'lead', 'owner', 'operator', 'auditor'],
  'workflows.manage': ['admin', 'lead'],
  'policy.manage': ['admin'],
  'access.manage': ['admin'],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof ROLES_WITH;
export const PERMISSIONS = Object.keys(ROLES_WITH) as Permission[];

/** The permissions that can be given to one person beside their roles. */
export const grantSchema = z.enum(['content.read', 'agents.announce']);

/** These keep to an audit scope. A limited auditor holds no other, so a new screen cannot leak past it. */
const WITHIN_SCOPE: Permission[] = [
  'self.manage',
  'runs.read',
  'content.read',
  'agents.read',
  'evidence.export',
];

/** The parts of the product to which a key can be confined. */
export const KEY_SCOPES = [
  'runs',
  'agents',
  'models',
  'knowledge',
  'evidence',
  'reports',
  'operations',
  'administration',
] as const;
export const keyScopeSchema = z.enum(KEY_SCOPES);
export type KeyScope = z.infer<typeof keyScopeSchema>;

/** A permission that is not listed belongs to administration, so a new one widens no narrow key. */
const IN_SCOPE: Record<Exclude<KeyScope, 'administration'>, Permission[]> = {
  runs: ['runs.start', 'runs.read', 'runs.read_team', 'runs.read_all', 'runs.cancel_any', 'agents.read'],
  agents: [
    'agents.read',
    'agents.manage',
    'agents.manage_all',
    'agents.announce',
    'tools.read',
    'tools.manage',
  ],
  models: ['models.call'],
  knowledge: ['knowledge.read', 'knowledge.manage', 'knowledge.withdraw', 'knowledge.govern'],
  evidence: ['evidence.export', 'evidence.oversee', 'runs.read', 'runs.read_all', 'inventory.read'],
  reports: ['adoption.read', 'costs.read', 'reviews.oversee', 'inventory.read'],
  operations: ['stops.manage', 'alerts.answer', 'releases.read', 'releases.manage', 'agents.read'],
};

function covers(scope: KeyScope, permission: Permission): boolean {
  if (permission === 'self.manage') return true;
  if (scope !== 'administration') return IN_SCOPE[scope].includes(permission);
  return !Object.values(IN_SCOPE).some((listed) => listed.includes(permission));
}

export function can(
  holder: {
    roles: readonly Role[];
    grants: readonly Permission[];
    auditScope?: object | null;
    scopes?: readonly KeyScope[];
  },
  permission: Permission,
): boolean {
  if (holder.scopes?.length && !holder.scopes.some((scope) => covers(scope, permission))) return false;
  if (holder.auditScope && !WITHIN_SCOPE.includes(permission)) return false;
  const roles: readonly Role[] = ROLES_WITH[permission];
  return holder.grants.includes(permission) || holder.roles.some((role) => roles.includes(role));
}
