const measures = [
  ...['calls', 'meteredMicros', 'declaredMicros', 'estimatedMicros', 'overcharges'],
  ...['tokens', 'promptTokens', 'cachedTokens', 'repeatedTokens', 'repeatedMicros'],
] as const;

export const SPEND = {
  table: 'SpendRollup',
  keys: ['teamId', 'useCaseKey', 'agentId', 'model', 'source'],
  measures,
  summaries: [
    { table: 'TeamSpendRollup', keys: ['teamId', 'useCaseKey', 'model', 'source'], measures },
    { table: 'AgentSpendRollup', keys: ['agentId', 'source'], measures },
  ],
} as const;
export type Spend = Record<(typeof SPEND.measures)[number], number>;

export const CASES = { table: 'CaseRollup', keys: ['teamId', 'useCaseKey'], measures: ['resolved'] } as const;
