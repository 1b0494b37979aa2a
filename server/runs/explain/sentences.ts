import type { Capability } from '../../domain/capability';
import type { Candidate } from '../../domain/choice';
import { labelOf } from '../../domain/fields';
import { formatUsd, toUsd } from '../../domain/money';
import { FINDINGS, findingSchema } from '../../domain/release';
import { describeReason } from '../../domain/run-status';
import { listOf } from '../../domain/words';
import type { Registry } from '../../registry/view';
import type { RunEvent } from './facts';
import { modelCalled, modelRefused } from './model-calls';
import { TOOL_SENTENCES } from './tool-calls';
import { passedOver, planned } from './plans';

/** What turns the ids in an event into words. */
export interface Names {
  person(id: string): string;
  step(id: string | undefined): string;
  capability(id: string | undefined): Pick<Capability, 'agentName' | 'version' | 'name' | 'tool'> | undefined;
}

export function namesOf(
  people: Map<string, string>,
  steps: { id: string; name: string }[],
  registry: Registry,
): Names {
  return {
    person: (id) => people.get(id) ?? 'Signalbox',
    step: (id) => `“${steps.find((step) => step.id === id)?.name ?? id}”`,
    capability: (id = '') => registry.byId.get(id),
  };
}

const usd = (micros = 0): string => formatUsd(toUsd(micros));
const time = (ms = 0): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

function agent(names: Names, capabilityId: string | undefined): string {
  const capability = names.capability(capabilityId);
  if (capability?.tool) return `${capability.agentName} (tool version ${capability.version})`;
  return capability ? `${capability.agentName} ${capability.version}` : 'An agent';
}

function choice(names: Names, [winner, ...others]: Candidate[] = []): string {
  if (!winner || names.capability(winner.capabilityId)?.tool) return '';
  if (others.length === 0) return 'It is the only agent that can do this here.';
  const losers = others.map(
    ({ capabilityId, score }) => `${agent(names, capabilityId)} (${score.toFixed(2)})`,
  );
  return `It scored ${winner.score.toFixed(2)}${winner.note ? ` (${winner.note})` : ''} against ${listOf(losers)}.`;
}

const MOVES = {
  same_instance: '',
  other_instance: ', at another instance',
  other_agent: ', with another agent',
};

function whichCall({ data: { attempt = 1 }, again = 'same_instance' }: RunEvent): string {
  if (again === 'reply') return ', with the reply';
  return attempt > 1 ? `, attempt ${attempt}${MOVES[again]}` : '';
}

function sent(event: RunEvent, names: Names): string[] {
  const { data } = event;
  const { stepId, capabilityId, reviewId, clearedBy, candidates, reservedMicros } = data;
  return [
    `Sent ${names.step(stepId)} to ${agent(names, capabilityId)}${reviewId ? ' as approved' : ''}${whichCall(event)}.`,
    data.hedge ? 'The first call is slow, so whichever answers first is used.' : '',
    // The choice was explained when it was made, and the agent that failed is no longer a candidate.
    event.again && !(event.again === 'other_agent' && candidates?.[1]) ? '' : choice(names, candidates),
    clearedBy ? `The eligibility rule “${clearedBy}” cleared it without review.` : '',
    reservedMicros ? `Reserved ${usd(reservedMicros)}.` : '',
  ];
}

function returned({ data }: RunEvent, names: Names): string[] {
  const { capabilityId, outcome, status, reason, latencyMs, costMicros, costBasis, overcharged } = data;
  const verbs: Record<string, string> = {
    success: 'answered',
    partial: 'answered in part',
    not_found: 'found nothing',
  };
  const verb = outcome === 'input_required' ? 'asked a question' : (verbs[status ?? ''] ?? 'gave no result');
  return [
    `${agent(names, capabilityId)} ${verb}${reason === 'interrupted' ? '' : ` in ${time(latencyMs)}`}.`,
    reason ? describeReason(reason) : '',
    `Cost ${usd(costMicros)}${costBasis === 'estimated' && costMicros ? ' (assumed)' : ''}, ${usd(Math.max(0, data.leftMicros ?? 0))} left.`,
    data.meteredMicros
      ? `Of that, ${usd(data.meteredMicros)} went through Signalbox and ${usd((costMicros ?? 0) - data.meteredMicros)} is the agent’s own charge.`
      : '',
    overcharged ? 'That is more than its price, so the run spends no further.' : '',
  ];
}

function proposed({ data }: RunEvent, names: Names): string[] {
  const { stepId, capabilityId, widening, rule, tier, candidates } = data;
  const limit =
    widening?.limit === 'tierCeiling' ? `tier ${widening.to}` : `a budget of ${usd(widening?.to)}`;
  const why = widening
    ? `it needs ${limit}`
    : rule
      ? `the rule “${rule}” applies`
      : `it is a tier ${tier} action`;
  return [
    `${names.step(stepId)} by ${agent(names, capabilityId)} waits for a person: ${why}.`,
    choice(names, candidates),
  ];
}

function reviewed({ data, actor }: RunEvent, names: Names): string[] {
  const who = listOf((data.approverIds ?? [actor.id]).map((id) => names.person(id)));
  const step = names.step(data.stepId);
  const said: Record<string, string> = {
    approved: `${data.edited ? 'edited and approved' : 'approved'} ${step}`,
    rejected: `rejected ${step} (${labelOf(data.code ?? '').toLowerCase()})`,
    happened: `confirmed that ${step} happened`,
    did_not_happen: `confirmed that ${step} did not happen`,
  };
  return [`${who} ${said[data.outcome ?? '']}.`];
}

const because = ({ data: { reason } }: RunEvent): string => (reason ? describeReason(reason) : '');

const SENTENCES: Record<string, (event: RunEvent, names: Names) => string[]> = {
  'run.created': ({ actor, data, release }, names) => [
    `${data.parentId ? 'An agent of another run' : names.person(actor.id)} made the request,`,
    `with a budget of ${usd(data.envelope?.costLimitMicros)}.`,
    data.envelope?.deferredUntil ? 'Its priority mode has it wait for the next batch.' : '',
    data.envelope?.canaryId ? `A canary was running, and its case drew release ${release}.` : '',
  ],
  'run.paused': ({ actor }, names) => [`${names.person(actor.id)} paused the run.`],
  'run.restored': () => [
    'The database was restored to a time when this run was unfinished.',
    'Approvals that it had not used are void, and a person is asked before any action is taken.',
  ],
  'run.resumed': ({ actor }, names) => [`${names.person(actor.id)} resumed the run.`],
  'call.progressed': ({ data }, names) => [`${agent(names, data.capabilityId)} reported progress.`],
  'step.kept': ({ data }, names) => [
    `The result of ${names.step(data.stepId)} is kept from the earlier run.`,
  ],
  'step.backing_off': ({ data }, names) => [
    `${names.step(data.stepId)} will be tried again in ${time(data.waitMs)}.`,
  ],
  'step.not_retried': ({ data }, names) => [
    `${names.step(data.stepId)} cannot be tried again:`,
    data.reason === 'over_budget' ? 'the budget does not cover it.' : 'no agent for it is available now.',
  ],
  'step.deferred': ({ data }, names) => [
    `${names.step(data.stepId)} is held back:`,
    data.why === 'agent_busy' ? 'its agent has too many calls open.' : 'a rate limit has been reached.',
  ],
  'plan.made': planned,
  'plan.passed_over': passedOver,
  'plan.revised': ({ data }, names) => [
    data.standInId
      ? `Re-planned: ${names.step(data.standInId)} takes the place of ${names.step(data.stepId)}.`
      : `Re-planned: the run goes on without ${names.step(data.stepId)}.`,
    'Finished steps are kept.',
  ],
  'call.sent': sent,
  'call.returned': returned,
  ...TOOL_SENTENCES,
  'model.called': modelCalled,
  'model.refused': modelRefused,
  'step.proposed': proposed,
  'step.reviewed': reviewed,
  'step.in_doubt': ({ data }, names) => [
    `It is not known whether ${names.step(data.stepId)} took effect.`,
    data.reason === 'restored' ? 'It may have been taken in the time that the restore lost.' : '',
    'It is not safe to send twice, so a person has been asked.',
  ],
  'step.failed': (event, names) => [
    `${names.step(event.data.stepId)} ended without a result.`,
    because(event),
  ],
  'step.skipped': (event, names) => [`${names.step(event.data.stepId)} was dropped.`, because(event)],
  'input.asked': ({ data }, names) => [`${names.step(data.stepId)} waits for a reply from the requester.`],
  'input.given': ({ actor }, names) => [`${names.person(actor.id)} replied.`],
  'run.halted': (event, names) =>
    event.data.reason === 'cancelled'
      ? [`${names.person(event.actor.id)} cancelled the run.`]
      : ['No more calls will start.', because(event)],
  'run.ended': (event) => [
    event.data.cause ? describeReason(event.data.cause) : '',
    because(event),
    `In all ${usd(event.data.spentMicros)} and ${time(event.data.activeMs)} of active time.`,
  ],
  'effect.signed_off': ({ actor, data }, names) => [
    `Its release was rolled back, and ${names.person(actor.id)} signed off the call to ${agent(names, data.capabilityId)}.`,
    `${FINDINGS[findingSchema.parse(data.outcome)]}.`,
  ],
  'run.marked_wrong': ({ actor }, names) => [`${names.person(actor.id)} marked the answer wrong.`],
};

export const EXPLAINED_TYPES = Object.keys(SENTENCES);

export function sentenceOf(event: RunEvent, names: Names): string {
  return (SENTENCES[event.type]?.(event, names) ?? []).filter(Boolean).join(' ');
}
