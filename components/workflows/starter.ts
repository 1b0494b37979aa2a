/** In the address of a workflow that has no key yet. No key can begin this way. */
export const NEW = '_new';

export function starterFor(useCaseKey: string): string {
  return `name: New workflow
useCases: [${useCaseKey}]
# A request like one of these uses the workflow. With none, it runs only when named.
examples: []
steps:
  - id: first
    capability: a.skill.id # Ctrl+Space lists the skills
  - id: second
    capability: another.skill.id
    after: [first]
    onFailure: propagate # or degrade, or proceed
    # constraints: { minSuccessRate: 0.9, maxLatencyMs: 5000 }
    # inputs:
    #   orderId: { from: step, step: first, path: orderId }
`;
}
