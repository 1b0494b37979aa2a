import type { Tier } from '../../domain/capability';
import { labelOf } from '../../domain/fields';
import { mayMatch } from '../../review/rules/expression';
import type { Standing } from './standing';

type UseCase = Standing['useCases'][number];

export interface Judged {
  key: string;
  agentName: string;
  tier: Tier;
  dataDomains: string[];
  bindings: Record<string, string>;
}

const overCeiling = ({ limits }: UseCase, { tier }: Judged): boolean => tier > limits.tierCeiling;

/** Whether a use case's envelope lets the action through, or lets a person do so. */
export function admits(useCase: UseCase, action: Judged): boolean {
  const { dataDomains, widenable } = useCase.limits;
  if (overCeiling(useCase, action) && !widenable.includes('tierCeiling')) return false;
  return action.dataDomains.every((domain) => dataDomains?.includes(domain) !== false);
}

const BY_TIER: Record<Tier, string> = {
  1: 'No approval: it only reads',
  2: 'A person approves when the steps before it were unsure',
  3: 'A person approves each call',
};

function exceptionsIn(useCase: UseCase, action: Judged): string[] {
  const { routing, eligibility } = useCase.rules;
  const applies = ({ when }: { when: string }): boolean => mayMatch(when, action);
  const routed = routing
    .filter(applies)
    .flatMap(({ name, hold, approvers, sampleRate }) => [
      hold && `the rule “${name}” can hold it for review`,
      approvers > 1 && (hold || action.tier > 1) && `the rule “${name}” can ask for ${approvers} approvers`,
      sampleRate > 0 &&
        `the rule “${name}” can have ${Number((sampleRate * 100).toFixed(1))}% checked afterwards`,
    ]);
  const cleared = (action.tier > 1 ? eligibility : [])
    .filter(applies)
    .map(({ name }) => `the rule “${name}” can clear it without a person`);
  const widened = overCeiling(useCase, action) && 'a person must raise the tier ceiling';
  return [widened, ...cleared, ...routed].flatMap((text) => (text ? `In ${useCase.name}, ${text}` : []));
}

/** What stands between a request and the action, a sentence each. The first is the rule for its tier. */
export function controlsOf(action: Judged, useCases: UseCase[]): string[] {
  return [
    BY_TIER[action.tier],
    ...useCases.flatMap((useCase) => exceptionsIn(useCase, action)),
    ...Object.values(action.bindings).map(
      (attribute) => `Bound to the requester’s own ${labelOf(attribute).toLowerCase()}`,
    ),
  ];
}
