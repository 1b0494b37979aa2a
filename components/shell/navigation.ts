import {
  Activity,
  Blocks,
  BookOpen,
  ChartNoAxesCombined,
  Coins,
  DatabaseZap,
  FileCheck2,
  Inbox,
  ListChecks,
  MessageSquareText,
  Rocket,
  Route,
  ScanEye,
  Settings,
  Workflow,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import type { Permission, Role } from '@/server/domain/roles';

export interface Destination {
  href: string;
  label: string;
  /** Also guards every address beneath `href`. */
  permission: Permission;
}

export const GROUPS = ['Work', 'Agents', 'Control', 'You'] as const;

/** The sidebar and the command palette. */
// prettier-ignore
export const NAVIGATION: (Destination & { group: (typeof GROUPS)[number]; Icon: LucideIcon })[] = [
  { group: 'Work', href: '/ask', label: 'Ask', Icon: MessageSquareText, permission: 'runs.start' },
  { group: 'Work', href: '/queue', label: 'Queue', Icon: Inbox, permission: 'reviews.decide' },
  { group: 'Work', href: '/runs', label: 'Runs', Icon: Workflow, permission: 'runs.read' },
  { group: 'Agents', href: '/catalog', label: 'Catalog', Icon: Blocks, permission: 'agents.read' },
  { group: 'Agents', href: '/knowledge', label: 'Knowledge', Icon: BookOpen, permission: 'knowledge.read' },
  { group: 'Agents', href: '/workflows', label: 'Workflows', Icon: Route, permission: 'workflows.manage' },
  { group: 'Agents', href: '/tools', label: 'Tools', Icon: Wrench, permission: 'tools.read' },
  { group: 'Agents', href: '/adoption', label: 'Adoption', Icon: ChartNoAxesCombined, permission: 'adoption.read' },
  { group: 'Agents', href: '/plan-cache', label: 'Plan cache', Icon: DatabaseZap, permission: 'adoption.read' },
  { group: 'Agents', href: '/costs', label: 'Costs', Icon: Coins, permission: 'costs.read' },
  { group: 'Control', href: '/operations', label: 'Operations', Icon: Activity, permission: 'stops.manage' },
  { group: 'Control', href: '/releases', label: 'Releases', Icon: Rocket, permission: 'releases.read' },
  { group: 'Control', href: '/oversight', label: 'Oversight', Icon: ScanEye, permission: 'reviews.oversee' },
  { group: 'Control', href: '/inventory', label: 'Inventory', Icon: ListChecks, permission: 'inventory.read' },
  { group: 'Control', href: '/evidence', label: 'Evidence', Icon: FileCheck2, permission: 'evidence.export' },
  { group: 'You', href: '/settings', label: 'Settings', Icon: Settings, permission: 'self.manage' },
];

export const SETTINGS_GROUPS = ['You', 'Access', 'Policy', 'Installation'] as const;

/** The tabs of Settings. */
// prettier-ignore
export const SETTINGS: (Destination & { group: (typeof SETTINGS_GROUPS)[number] })[] = [
  { group: 'You', href: '/settings', label: 'Account', permission: 'self.manage' },
  { group: 'You', href: '/settings/notices', label: 'Notices', permission: 'self.manage' },
  { group: 'You', href: '/settings/memory', label: 'Memory', permission: 'self.manage' },
  { group: 'You', href: '/settings/keys', label: 'API keys', permission: 'self.manage' },
  { group: 'You', href: '/settings/sessions', label: 'Sessions', permission: 'self.manage' },
  { group: 'Access', href: '/settings/people', label: 'People', permission: 'access.manage' },
  { group: 'Access', href: '/settings/teams', label: 'Teams', permission: 'access.manage' },
  { group: 'Access', href: '/settings/sign-in', label: 'Sign-in', permission: 'access.manage' },
  { group: 'Access', href: '/settings/registration', label: 'Agent registration', permission: 'agents.manage' },
  { group: 'Policy', href: '/settings/use-cases', label: 'Use cases', permission: 'policy.manage' },
  { group: 'Policy', href: '/settings/budgets', label: 'Budgets', permission: 'budgets.manage' },
  { group: 'Policy', href: '/settings/queues', label: 'Queues', permission: 'queues.manage' },
  { group: 'Policy', href: '/settings/review-rules', label: 'Review rules', permission: 'queues.manage' },
  { group: 'Installation', href: '/settings/first-steps', label: 'First steps', permission: 'access.manage' },
  { group: 'Installation', href: '/settings/models', label: 'Models', permission: 'models.manage' },
  { group: 'Installation', href: '/settings/webhooks', label: 'Webhooks', permission: 'policy.manage' },
  { group: 'Installation', href: '/settings/configuration', label: 'Configuration as code', permission: 'policy.manage' },
];

export function isWithin(pathname: string, { href }: Destination): boolean {
  return pathname === href || pathname.startsWith(`${href}/`);
}

/** For someone with several roles, the first that they hold decides. */
const LANDINGS: [Role, string][] = [
  ['admin', '/ask'],
  ['operator', '/operations'],
  ['lead', '/adoption'],
  ['reviewer', '/queue'],
  ['auditor', '/evidence'],
  ['owner', '/catalog'],
];

export function landingOf(roles: readonly Role[]): string {
  return LANDINGS.find(([role]) => roles.includes(role))?.[1] ?? '/ask';
}
