import type { RunContext } from '../../calls/context';
import type { Capability } from '../../domain/capability';
import { sha256 } from '../../evidence/digest';
import { usableIn } from '../../registry/discovery/usable';
import { termsOf } from '../../search/terms';

/** The skills that a requester could be given now. */
interface Range {
  digest: string;
  /** The terms of their names and tags. */
  subjects: Set<string>;
}

const ranges = new WeakMap<Map<string, Capability>, Range>();
const subjectsBySkill = new WeakMap<Capability, string[]>();

function subjectsOf(skill: Capability): string[] {
  const subjects = subjectsBySkill.get(skill) ?? termsOf([skill.name, ...skill.tags].join(' '));
  subjectsBySkill.set(skill, subjects);
  return subjects;
}

export function rangeOf({ registry, principal }: RunContext): Range {
  const usable = usableIn(registry, principal, false);
  let range = ranges.get(usable);
  if (!range) {
    const skills = [...usable.values()];
    const digest = sha256([...new Set(skills.map(({ family }) => family))].sort().join());
    ranges.set(usable, (range = { digest, subjects: new Set(skills.flatMap(subjectsOf)) }));
  }
  return range;
}

/**
 * Names what a planner had to choose from. A plan made while an agent was down, before a better one
 * registered or on a tight budget may still be valid later, and is then no longer the right one.
 */
export function offerOf(run: RunContext, byModel: boolean): string {
  const { costLimitMicros, tierCeiling, dataDomains, stepLimit } = run.envelope;
  const budget = Math.floor(Math.log2(costLimitMicros + 1));
  const offer = [rangeOf(run).digest, budget, tierCeiling, dataDomains, stepLimit, byModel];
  return sha256(JSON.stringify(offer)).slice(0, 12);
}
