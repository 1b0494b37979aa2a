import type { StopScope } from '@/server/domain/stop-switch';
import type { Kind } from '../use-subjects';

interface Scope {
  action: string;
  /** On a switch in force. */
  badge: string;
  submit: string;
  kind: Kind | null;
  does: string;
}

const REFUSED = 'are refused, approved ones too.';

export const SCOPES: Record<StopScope, Scope> = {
  agent: {
    action: 'Stop an agent',
    badge: 'Agent stopped',
    submit: 'Stop calls',
    kind: 'agent',
    does: `Calls to it, and all that it asks of others, ${REFUSED}`,
  },
  capability: {
    action: 'Stop a skill',
    badge: 'Skill stopped',
    submit: 'Stop calls',
    kind: 'capability',
    does: `Calls to one skill of one version ${REFUSED}`,
  },
  tool: {
    action: 'Disable a tool',
    badge: 'Tool disabled',
    submit: 'Disable the tool',
    kind: 'tool',
    does: `Calls to every version of it ${REFUSED}`,
  },
  route: {
    action: 'Stop a model route',
    badge: 'Route stopped',
    submit: 'Stop the route',
    kind: 'route',
    does: 'The gateway refuses requests for it. Planning falls back on the built-in planner.',
  },
  pin: {
    action: 'Pin a model version',
    badge: 'Route pinned',
    submit: 'Pin the route',
    kind: 'route',
    does: 'A route asks one model alone, with no fallback or cascade, whatever a run’s release says.',
  },
  source: {
    action: 'Withdraw a source',
    badge: 'Source withdrawn',
    submit: 'Withdraw the source',
    kind: null,
    does: 'No search returns it. A run that has cited it goes to a person, and takes no further action.',
  },
  divert: {
    action: 'Divert a use case to people',
    badge: 'Diverted',
    submit: 'Divert the work',
    kind: 'use_case',
    does: 'Its new runs, and those under way, become items in a queue. No agent is called for them.',
  },
  use_case: {
    action: 'Stop a use case',
    badge: 'Use case stopped',
    submit: 'Stop calls',
    kind: 'use_case',
    does: `All calls under it ${REFUSED}`,
  },
  everything: {
    action: 'Stop everything',
    badge: 'Everything stopped',
    submit: 'Stop everything',
    kind: null,
    does: `Every team’s calls to agents, tools and models ${REFUSED}`,
  },
};

export const SCOPE_KEYS = Object.keys(SCOPES) as StopScope[];
