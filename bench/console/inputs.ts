import { randomUUID } from 'node:crypto';
import { DateTime } from 'luxon';
import { USE_CASES } from './company';
import type { Subjects } from './subjects';

/** Its days begin on the edge of none but the smallest buckets, which is the most work. */
export const zone = 'Asia/Kolkata';
const now = DateTime.now().setZone(zone);
const instant = (daysAgo: number): string => now.minus({ days: daysAgo }).toJSDate().toISOString();
export const WEEK = { from: instant(7) };
const LONG_AGO = { from: instant(200), to: instant(170) };
const YEAR = { zone, from: now.minus({ months: 11 }).startOf('month').toISODate() };
const RANGES = { '30 days': { zone }, 'a year': YEAR };
const RARE_USE_CASE = `case-${USE_CASES - 1}`;

/** The filters that the list of runs and the evidence search share. */
const filters = (s: Subjects): Record<string, object> => ({
  '': {},
  'last week': WEEK,
  'a month long ago': LONG_AGO,
  'deep page': { cursor: `${instant(300)}_${randomUUID()}` },
  'common status': { status: 'completed' },
  'absent status': { status: 'cancelled' },
  'busy team': { teamId: s.busyTeam },
  'quiet team': { teamId: s.quietTeam },
  'busy agent': { agentId: s.busyAgent },
  'middling agent': { agentId: s.middlingAgent },
  'quiet agent': { agentId: s.quietAgent },
  'busy agent, long ago': { agentId: s.busyAgent, ...LONG_AGO },
  'quiet team, referred': { teamId: s.quietTeam, status: 'referred' },
  requester: { principalId: s.busyRequester },
  case: { caseId: s.case },
  'common use case': { useCase: 'case-0' },
  'rare use case': { useCase: RARE_USE_CASE },
});

/** By query, its inputs under their names. A query that is not here is called with none. */
export function inputsOf(s: Subjects): Record<string, Record<string, object>> {
  const one = (id: string): Record<string, object> => ({ '': { id } });
  const agents = { busy: { id: s.busyAgent }, quiet: { id: s.quietAgent } };
  return {
    'access.ssoIdentity': one(s.member),
    'notices.webhookAttempts': one(s.webhook),
    'policy.previewStop': {
      everything: { scope: 'everything' },
      agent: { scope: 'agent', targetId: s.busyAgent },
      'use case': { scope: 'use_case', targetId: 'case-0' },
      source: { scope: 'source', targetId: s.busySource },
    },
    'discovery.search': { '': { q: 'When will my order arrive?' } },
    'discovery.reputation': one(s.busyAgent),
    'agents.list': { '': {}, unhealthy: { show: 'unhealthy' }, named: { name: 'order' } },
    'agents.get': one(s.quietAgent),
    'agents.history': one(s.quietAgent),
    'agents.identity': one(s.quietAgent),
    'agents.similar': { '': { id: s.quietAgent, capabilityId: s.quietCapability } },
    'agents.trust': { '': { teamId: s.quietTeam } },
    'runs.list': {
      ...filters(s),
      'common reason': { reason: 'answered' },
      'absent reason': { reason: 'not_recovered' },
      'busy workflow': { shape: s.busyShape },
      'quiet workflow': { shape: s.quietShape },
      'absent origin': { origin: 'trial' },
      cheap: { maxUsd: 0.01 },
      'dearer than any': { minUsd: 5 },
    },
    'runs.get': one(s.run),
    'runs.memory': one(s.run),
    'runs.explain': one(s.run),
    'workflows.skills': { '': { text: 'order' } },
    'workflows.get': { '': { key: s.workflow } },
    'reviews.list': { '': {}, all: { view: 'all' }, mine: { view: 'mine' }, urgent: { priority: 'urgent' } },
    'reviews.get': one(s.review),
    'reviews.assignees': one(s.review),
    'queues.seedSkills': { '': { queueKey: 'queue-1' } },
    'queues.seedCases': { '': { queueKey: 'queue-1' } },
    'oversight.figures': { ...RANGES, 'one queue': { zone, queueKey: 'queue-1' } },
    'oversight.decisions': {
      '': {},
      reviewer: { personId: s.busyReviewer },
      queue: { queueKey: 'queue-1' },
      rejections: { action: 'reject' },
      'absent action': { action: 'happened' },
      seeds: { only: 'seeds' },
      late: { only: 'late' },
      'a month long ago': LONG_AGO,
    },
    'insights.catalog': {
      '': { zone },
      search: { zone, q: 'order status' },
      team: { zone, teamId: s.busyTeam },
    },
    'insights.adoption': RANGES,
    'insights.agentUsage': {
      busy: { ...agents.busy, zone },
      quiet: { ...agents.quiet, zone },
      'busy, a year': { ...agents.busy, ...YEAR },
    },
    'evidence.search': {
      ...filters(s),
      version: { versionId: s.busyVersion },
      'busy skill': { capability: s.busySkill },
      'quiet skill': { capability: s.quietSkill },
      'busy source': { source: s.busySource },
      'quiet source': { source: s.quietSource },
      'busy reviewer': { reviewerId: s.busyReviewer },
      'quiet reviewer': { reviewerId: s.member },
      'tier 1': { tier: '1' },
      'tier 2': { tier: '2' },
      'tier 3': { tier: '3' },
      sample: { sample: 25, seed: 'audit' },
    },
    'evidence.run': one(s.run),
    'evidence.trace': one(s.run),
    'evidence.progress': one(s.export),
    'evidence.report': {
      'tier 3': { name: 'tier-3' },
      'tier 3, quiet team': { name: 'tier-3', teamId: s.quietTeam },
      oversight: { name: 'oversight' },
      'oversight, a month': { name: 'oversight', ...LONG_AGO },
      roles: { name: 'roles' },
    },
    'evidence.activity': {
      '': {},
      'a month long ago': LONG_AGO,
      ...Object.fromEntries(
        ['changes', 'sign_ins', 'denials', 'reads', 'exports'].map((kind) => [kind, { kind }]),
      ),
    },
    'knowledge.cited': one(s.busySource),
    'knowledge.get': one(s.busySource),
    'knowledge.effects': { busy: { id: s.busySource }, quiet: { id: s.quietSource } },
    'models.keys': { '': { agentId: s.quietAgent } },
    'budgets.costs': RANGES,
    'operations.overview': { 'an hour': { minutes: 60 }, 'a day': { minutes: 1440 } },
    'operations.subjects': { agents: { kind: 'agent' }, skills: { kind: 'capability' } },
    'operations.forecast': { '': { volume: 3 } },
    'releases.compare': { '': { from: 1, to: Number(s.release) } },
    'releases.canaryCases': {
      cost: { id: s.canary, measure: 'cost' },
      errors: { id: s.canary, measure: 'errors' },
    },
    'releases.rollback': one(s.rollback),
    'releases.effects': one(s.rollback),
    'releases.procedures': one(s.quietAgent),
    'releases.manifest': { '': { id: Number(s.release) } },
    'tools.inventory': { '': {}, 'in the past': { at: instant(30) }, search: { q: 'refund', tier: '3' } },
    'tools.get': one(s.tool),
    'planCache.savings': RANGES,
    'planCache.get': one(s.template),
  };
}

/** By the start of a probe's name, why it is not held to the limits. */
export const BACKGROUND: Record<string, string> = {
  'evidence.count': 'It counts a whole population, while the screen shows “At least 1,000”.',
  'evidence.search (sample)': 'A draw that anyone can repeat hashes every run of the population.',
};
