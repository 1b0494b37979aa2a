import { END_STATES } from '../../domain/run-status';

export const CALLS = {
  table: 'CallRollup',
  keys: ['capabilityId', 'useCaseKey'],
  measures: ['calls', 'failures', 'refused', 'brokenHandoffs', 'latencyMs'],
} as const;

export const MODELS = {
  table: 'ModelRollup',
  keys: ['route', 'agentId', 'useCaseKey'],
  measures: ['calls', 'failures', 'requests', 'triggers', 'latencyMs', 'tokens'],
} as const;

export const OUTCOMES = {
  table: 'OutcomeRollup',
  keys: ['useCaseKey'],
  measures: ['started', ...END_STATES, 'stopped', 'diverted', 'plans', 'steps', 'fanOut'],
} as const;

export const REVIEWS = {
  table: 'ReviewRollup',
  keys: ['useCaseKey', 'queueKey', 'priority'],
  measures: ['opened', 'decided', 'votes', 'timedVotes', 'tookMs', 'tookSquares'],
} as const;

export const OUTPUTS = {
  table: 'OutputRollup',
  keys: ['agentId', 'skill', 'dimension', 'bin'],
  measures: ['outputs'],
} as const;
