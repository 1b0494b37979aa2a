import type { RunContext } from '../../calls/context';
import { offered } from '../../calls/eligible';
import type { PlanStep } from '../../domain/plan';
import { profileOf } from '../builtin/cards/profile';
import { misfitOf } from './covers';
import type { CacheFacts } from './facts';
import { askedOf, fill, type Asked, type Part } from './fill';
import { shelfOf, type Shelf, type Template } from './library';
import { rangeOf } from './offer';
import { pointOf } from './rule/point';
import { contractOf, membersOf } from './structure';

type Withheld = NonNullable<CacheFacts['withheld']>;

export interface Found {
  shelf: Shelf;
  score: number;
  /** Set when the neighbours agree on a template, and it fits this request as it stands. */
  sure?: { template: Template; steps: PlanStep[] };
  /** The templates in service that the request bears some likeness to, strongest first. */
  likely: { template: Template; support: number }[];
  withheld?: Withheld;
  /** Checks a template against the request, and against the registry as it is now. */
  fit(template: Template): { parts: Part[]; asked: Asked } | Withheld;
}

/** A template's steps with the skills that could serve them now, or why there are none. */
export function partsOf(run: RunContext, { steps }: Template): Part[] | 'unhealthy' | 'new_contract' {
  const parts: Part[] = [];
  for (const step of steps) {
    const healthy = offered(run, run.registry.byFamily.get(step.family));
    if (!healthy[0]) return 'unhealthy';
    if (!healthy.every((skill) => step.contracts.includes(contractOf(skill)))) return 'new_contract';
    parts.push({ profile: profileOf(healthy[0]), ...step });
  }
  return parts;
}

/** Null when the run's team has nothing cached for its use case, or the embedding model has just failed. */
export async function lookUp(run: RunContext, offer: string): Promise<Found | null> {
  const { platform, principal, request, envelope, registry } = run;
  const { shelf, space } =
    shelfOf(platform, { teamId: principal.teamId, useCaseKey: envelope.useCaseKey }) ?? {};
  if (!shelf?.rule.size()) return null;
  const point = await pointOf(space ?? null, request.text).catch(() => null);
  if (!point) return null;

  const usable = new Map<string, boolean>();
  function mayUse(family: string): boolean {
    if (!usable.has(family)) usable.set(family, offered(run, membersOf(registry, family)).length > 0);
    return usable.get(family) === true;
  }
  // One that is out of service keeps its vote, or its requests would fall to the next nearest template.
  const exists = (id: string): boolean =>
    shelf.templates.get(id)?.steps.every(({ family }) => mayUse(family)) ?? false;
  const { label, score, sure, support } = shelf.rule.judge(point, exists);
  if (!run.dry) shelf.rule.observe(score);

  const against = support.findIndex(([id]) => id === null);
  const likely = support.slice(0, against < 0 ? undefined : against).flatMap(([id, strength]) => {
    const template = shelf.templates.get(id ?? '');
    return template?.status === 'active' ? { template, support: strength } : [];
  });
  const fit: Found['fit'] = (template) => {
    const parts = partsOf(run, template);
    if (typeof parts === 'string') return parts;
    if (!template.record.offers.includes(offer)) return 'new_offer';
    const asked = askedOf(request, principal, parts);
    const known = { examples: shelf.rule.examplesOf(template.id), subjects: rangeOf(run).subjects };
    return misfitOf(parts, asked, point, known) ?? { parts, asked };
  };
  const found = { shelf, score, likely, fit };
  const template = likely[0]?.template;
  if (!sure || template?.id !== label) return found;

  const fitted = fit(template);
  if (typeof fitted === 'string') return { withheld: fitted, ...found };
  const steps = fill(fitted.parts, fitted.asked, Math.min(1, score));
  return steps ? { sure: { template, steps }, ...found } : found;
}
