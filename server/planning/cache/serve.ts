import type { RunContext } from '../../calls/context';
import type { Plan, RunRequest } from '../../domain/plan';
import { planAfresh } from '../afresh';
import { planRequest } from '../builtin/plan';
import { decisionOn, type CheckedPlan, type Decision } from '../decision';
import { planningRoute } from '../model/ask';
import { shapeOf } from '../shape';
import type { CacheFacts } from './facts';
import type { Template } from './library';
import { lookUp, partsOf, type Found } from './look-up';
import { addNews } from './news';
import { offerOf } from './offer';
import { isDoubted, meanRunMicros } from './record';
import { MAX_CACHED_LENGTH } from './rule/wording';
import { cacheSettings } from './settings';

/** The support that a template needs before the built-in planner's agreement may spare a model the work. */
const LEAST_SUPPORT = 0.1;

interface Hit {
  template: Template;
  plan: Plan;
  by: NonNullable<CacheFacts['hit']>['by'];
}

/** The words of a follow-up, or of a request with files, do not say all that it is about. */
function standsAlone({ text, summary, carried, files, agentId }: RunRequest): boolean {
  return text.length <= MAX_CACHED_LENGTH && !summary && !carried && !files?.length && !agentId;
}

const noted = (decision: Decision, cache: CacheFacts): Decision => ({
  ...decision,
  facts: { cache, ...decision.facts },
});

/** A plan that stood in for a model's is not one to remember as the model's. */
const missed = (fresh: Decision, { offer, withheld }: CacheFacts): Decision =>
  noted(fresh, { offer: fresh.passedOver.length === 0 ? offer : undefined, withheld });

const checkedOf = ({ verdict }: Decision): CheckedPlan | null =>
  verdict && 'plan' in verdict ? verdict : null;

function isPlanOf({ shape }: Template, checked: CheckedPlan | null): checked is CheckedPlan {
  return checked !== null && checked.plan.uncovered.length === 0 && shapeOf(checked.outline) === shape;
}

/** Where the neighbours are not sure, a template is still served if the built-in planner comes to its graph. */
function agreedWith(run: RunContext, likely: Found['likely'], builtin: Decision): Hit | undefined {
  const checked = checkedOf(builtin);
  const template = likely.find((one) => isPlanOf(one.template, checked))?.template;
  if (!checked || !template || typeof partsOf(run, template) === 'string') return undefined;
  return { template, plan: { ...checked.plan, source: 'cache' }, by: 'agreement' };
}

/** The built-in planner can overlook a part that a model would see, so its agreement waives no check. */
async function secondOpinion(run: RunContext, { likely, fit }: Found): Promise<Hit | undefined> {
  const least = Math.max(LEAST_SUPPORT, (likely[0]?.support ?? 0) / 2);
  const strong = likely.filter(
    ({ template, support }) => support >= least && typeof fit(template) !== 'string',
  );
  if (strong.length === 0) return undefined;
  const { plan } = await planRequest(run.platform, run.principal, run.request, run.envelope, run.registry);
  return plan ? agreedWith(run, strong, decisionOn(run, plan)) : undefined;
}

function hitFacts(
  { template: { id, record }, by }: Hit,
  { score }: Found,
  byModel: boolean,
): CacheFacts['hit'] {
  return {
    templateId: id,
    by,
    score: Number(score.toFixed(3)),
    successes: record.successes,
    meanMicros: meanRunMicros(record),
    savedMicros: byModel ? Math.round(record.planningMicros) : 0,
  };
}

/** The run takes the fresh plan, so a check that finds a wrong hit has also prevented it. */
async function check(run: RunContext, { template }: Hit, offer: string): Promise<Decision> {
  const fresh = await planAfresh(run);
  // A model that could not be asked has no opinion.
  if (fresh.passedOver.some(({ code }) => code !== 'nothing_fits')) return noted(fresh, {});
  const result = { templateId: template.id, agreed: isPlanOf(template, checkedOf(fresh)) };
  // A run for which nothing fits has no plan, and so no event to carry this.
  await addNews(run.platform.db, [{ runId: run.runId, news: { kind: 'check', ...result } }]);
  return noted(fresh, { offer, check: result });
}

/** A template's plan if one fits the request, and otherwise a fresh one. */
export async function planFromCacheOrAfresh(run: RunContext): Promise<Decision> {
  const { platform, request } = run;
  const { enabled, checkEvery } = cacheSettings(platform);
  if (!enabled) return planAfresh(run);
  if (!standsAlone(request)) return noted(await planAfresh(run), {});
  const byModel = (await planningRoute(run)) !== undefined;
  const offer = offerOf(run, byModel);
  const found = await lookUp(run, offer);
  if (!found) return missed(await planAfresh(run), { offer });

  const { shelf, sure, withheld } = found;
  const hit: Hit | undefined = sure
    ? {
        template: sure.template,
        plan: { source: 'cache', steps: sure.steps, uncovered: [] },
        by: 'neighbours',
      }
    : byModel
      ? await secondOpinion(run, found)
      : undefined;
  if (!hit) {
    const fresh = await planAfresh(run);
    const likely = byModel ? [] : found.likely.filter(({ support }) => support > 0);
    const agreed = agreedWith(run, likely, fresh);
    if (agreed) return noted(decisionOn(run, agreed.plan), { offer, hit: hitFacts(agreed, found, byModel) });
    return missed(fresh, { offer, withheld });
  }

  const remembered = decisionOn(run, hit.plan);
  if (remembered.verdict && 'reason' in remembered.verdict) {
    const { reason: code, message } = remembered.verdict;
    const fresh = await planAfresh(run);
    return noted({ ...fresh, passedOver: [{ source: 'cache', code, message }, ...fresh.passedOver] }, {});
  }
  if (!run.dry && ((shelf.unchecked += 1) >= checkEvery || isDoubted(hit.template.record))) {
    shelf.unchecked = 0;
    return check(run, hit, offer);
  }
  return noted(remembered, { offer, hit: hitFacts(hit, found, byModel) });
}
