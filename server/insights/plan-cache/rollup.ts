export const PLANNING = {
  table: 'PlanningRollup',
  keys: ['teamId'],
  measures: ['plans', 'hits', 'planningMicros', 'savedMicros'],
} as const;
