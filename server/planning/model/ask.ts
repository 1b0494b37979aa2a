import type { RunContext } from '../../calls/context';
import type { JsonObject } from '../../domain/json';
import type { Micros } from '../../domain/money';
import { routeFor } from '../../domain/priority-mode';
import { complete, type CompletionContext, type CompletionRequest } from '../../models/complete';
import { routeNames } from '../../models/routes';
import type { PlanningSpend } from '../decision';
import { promptAt } from './prompt';
import { REPLY_FORMAT, replySchema, type Reply } from './reply';

/** The most that planning may take of the money, the tokens and the time that a run has left. */
const SHARE = 1 / 3;
const LONGEST_MS = 60_000;
/** Room for a long plan, and for a model that counts its reasoning as output. */
const MOST_REPLY_TOKENS = 4096;

/** What a run has left, and what its own model calls have come to before. */
export interface Means {
  micros: Micros;
  tokens: number;
  ms: number;
  spent?: PlanningSpend;
}

export type Answer = { reply: Reply } | { code: string; message: string };

/** One exchange about one plan. */
export interface Conversation {
  /** The name and version of the prompt. */
  template: string;
  say(document: JsonObject): Promise<Answer>;
  spend(): PlanningSpend | undefined;
}

function contextOf(run: RunContext, { micros, tokens, spent }: Means): CompletionContext {
  // A dry run holds no money, so its calls go straight to the requester's own budgets.
  if (run.dry) return { principal: run.principal, useCaseKey: run.envelope.useCaseKey, release: run.release };
  const allowance = {
    micros: (spent?.micros ?? 0) + Math.floor(Math.max(0, micros) * SHARE),
    tokens: (spent?.tokens ?? 0) + Math.floor(Math.max(0, tokens) * SHARE),
  };
  return { run, allowance };
}

/** None when the run's release has no route for its priority mode, or planning by a model is switched off. */
export async function planningRoute({
  platform,
  release,
  priorityMode,
}: RunContext): Promise<string | undefined> {
  const route = routeFor(priorityMode, await routeNames(platform, release));
  return route && (await promptAt(platform, release)).body.enabled ? route : undefined;
}

/** Null when no model plans for this run. */
export async function converse(run: RunContext, means: Means): Promise<Conversation | null> {
  const { platform, release } = run;
  const route = await planningRoute(run);
  if (!route) return null;
  const { key, version, body } = await promptAt(platform, release);

  const template = `${key}@${version}`;
  const messages: CompletionRequest['messages'] = [{ role: 'system', content: body.text }];
  const signal = AbortSignal.timeout(Math.ceil(Math.max(1, Math.min(LONGEST_MS, means.ms * SHARE))));
  let spend: PlanningSpend | undefined;
  return {
    template,
    spend: () => spend,
    async say(document) {
      messages.push({ role: 'user', content: JSON.stringify(document) });
      const asked = { route, messages, template, signal, schema: REPLY_FORMAT, maxTokens: MOST_REPLY_TOKENS };
      const completed = await complete(platform, contextOf(run, means), asked);
      spend = { micros: completed.meteredMicros, tokens: completed.tokens };
      if (!completed.ok) {
        const codes: Record<string, string> = { over_budget: 'unaffordable', cancelled: 'upstream_timeout' };
        return { code: codes[completed.code] ?? completed.code, message: completed.message };
      }
      messages.push({ role: 'assistant', content: completed.text });
      const { data: reply } = replySchema.safeParse(completed.json);
      return reply ? { reply } : { code: 'bad_output', message: 'The reply does not keep the schema.' };
    },
  };
}
