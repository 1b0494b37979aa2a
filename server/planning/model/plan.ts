import type { RunContext } from '../../calls/context';
import type { JsonObject } from '../../domain/json';
import { nearMisses } from '../builtin/match/near-misses';
import { briefOf } from '../builtin/plan';
import { afterSpending, type Decision, type PassedOver } from '../decision';
import { validatePlan } from '../validate';
import { announcePlanning } from './announce';
import { converse } from './ask';
import { describeOffers } from './describe';
import { readReply } from './read-reply';
import { shortlistFor } from './shortlist';

const MOST_INPUT_FIELDS = 50;

/**
 * Null when no model plans for this run. `passedOver` says why a model gave no plan that can be used. With
 * the code `nothing_fits` it has decided, and no other source is asked.
 */
export async function planWithModel(run: RunContext): Promise<Decision | null> {
  const { platform, principal, request, envelope } = run;
  // A person who chose the agent has left nothing to decide.
  if (request.agentId) return null;
  const { costLimitMicros: micros, tokenLimit: tokens, deadlineMs: ms } = envelope;
  const model = await converse(run, { micros, tokens, ms });
  if (!model) return null;
  const brief = await briefOf(platform, principal, request, envelope, run.registry);
  const shortlist = await shortlistFor(brief);
  if (shortlist.offers.size === 0) return null;
  await announcePlanning(run);

  let document: JsonObject = {
    today: brief.now.toISODate(),
    earlierRequest: shortlist.earlier.text || undefined,
    request: shortlist.text,
    requestFields: Object.keys(request.input).slice(0, MOST_INPUT_FIELDS),
    skills: describeOffers(shortlist.offers),
  };
  let refused: Omit<PassedOver, 'source'> | undefined;
  for (const repaired of [false, true]) {
    const answer = await model.say(document);
    const decided = { nearest: [], passedOver: [], spend: model.spend() };
    if ('code' in answer) {
      // When the repair cannot even be asked for, the first refusal is the one that explains.
      refused = answer.code === 'bad_output' || !refused ? answer : refused;
      if (answer.code !== 'bad_output') break;
    } else if (answer.reply.steps.length === 0) {
      // To give up on a plan that was refused is not to say that nothing fits.
      if (refused && refused.code !== 'bad_output') break;
      const nearest = nearMisses(shortlist.text, await brief.search(shortlist.text));
      return { ...decided, verdict: null, nearest, passedOver: [{ source: 'model', code: 'nothing_fits' }] };
    } else {
      const plan = readReply(answer.reply, request, shortlist);
      const verdict =
        typeof plan === 'string'
          ? { reason: 'invalid_plan', message: plan }
          : validatePlan(afterSpending(run, decided.spend), plan);
      if (!('reason' in verdict))
        return { ...decided, verdict, facts: { template: model.template, repaired } };
      refused = { code: verdict.reason, message: verdict.message };
    }
    document = { refused: refused.message, task: 'Reply with the whole plan again, put right.' };
  }
  const passedOver = refused ? [{ source: 'model' as const, ...refused }] : [];
  return { verdict: null, nearest: [], passedOver, spend: model.spend() };
}
