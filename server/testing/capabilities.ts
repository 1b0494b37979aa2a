/** A skill as the registry would hold it, for tests that need no product. */
export function capabilityOf(key, fields = {}) {
  return {
    ...{ id: key, key, family: key, name: key, description: '', tags: [], examples: [] },
    ...{
      agentId: `agent of ${key}`,
      agentName: '',
      agentDescription: '',
      teamId: 'team',
      versionId: key,
      version: '1',
    },
    ...{ inputSchema: null, outputSchema: null, bindings: {}, lookups: {}, tier: 1, idempotent: true },
    ...{ priceMicros: 1000, timeoutMs: 1000, dataDomains: [], permittedRoles: [], permittedTeamIds: [] },
    ...fields,
  };
}
