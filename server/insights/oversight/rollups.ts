export const VOTES = {
  table: 'VoteRollup',
  keys: ['queueKey', 'teamId', 'personId'],
  measures: [
    ...['decisions', 'onTime', 'judged', 'approved', 'edited', 'rejected', 'challenged'],
    ...['pairs', 'agreed', 'seconded', 'upheld', 'faulty', 'caught', 'sound', 'passed'],
  ],
} as const;
export type VoteCounts = Record<(typeof VOTES.measures)[number], number>;

export const CLOSURES = {
  table: 'ClosureRollup',
  keys: ['queueKey', 'teamId'],
  measures: ['onTime', 'late', 'expired'],
} as const;

export const DURATIONS = {
  table: 'DurationRollup',
  keys: ['queueKey', 'teamId', 'personId', 'bin'],
  measures: ['times', 'totalMs'],
} as const;
