import type { EventBody } from '../../domain/event';
import { followEvents } from '../../evidence/follow';
import { withRuns } from '../../evidence/run-origins';
import { addFacts, type Fact } from '../../insights/rollups';
import type { Platform } from '../../platform/platform';
import type { Tx } from '../../platform/transaction';
import { callFact, modelFact, outcomeFact, refusalFact } from './facts';
import { outputFacts } from './outputs';
import { reviewFacts } from './reviews';
import { CALLS, MODELS, OUTCOMES, OUTPUTS, REVIEWS } from './rollups';

const OF_RUNS = ['run.created', 'plan.made', 'run.ended', 'call.returned', 'step.failed'];
const OF_MODELS = ['model.called', 'model.refused'];
const OF_TOOLS = ['tool.called', 'tool.refused'];
const OF_REVIEWS = ['review.opened', 'review.voted', 'review.decided'];

async function fold(tx: Tx, events: EventBody[]): Promise<void> {
  const { db } = tx;
  const among = (types: string[]): EventBody[] => events.filter(({ type }) => types.includes(type));
  const calls = among(OF_TOOLS).map((event) =>
    (event.type === 'tool.called' ? callFact : refusalFact)(event, String(event.data.useCaseKey)),
  );
  const outcomes: Fact<typeof OUTCOMES>[] = [];
  const returns: EventBody[] = [];
  for (const { event, run } of await withRuns(db, among(OF_RUNS))) {
    // An owner who tries an agent out with odd input must wake nobody.
    if (run.dry || run.origin === 'trial') continue;
    if (event.type === 'call.returned') {
      calls.push(callFact(event, run.useCaseKey));
      returns.push(event);
    } else if (event.type === 'step.failed') {
      if (event.data.reason === 'invalid_arguments') calls.push(refusalFact(event, run.useCaseKey));
    } else if (!run.parentId) outcomes.push(outcomeFact(event, run.useCaseKey));
  }
  await addFacts(db, CALLS, calls);
  await addFacts(db, OUTCOMES, outcomes);
  await addFacts(db, MODELS, among(OF_MODELS).map(modelFact));
  await addFacts(db, OUTPUTS, await outputFacts(tx, returns));
  await addFacts(db, REVIEWS, await reviewFacts(db, among(OF_REVIEWS)));
}

export function foldSignals(platform: Platform): Promise<void> {
  return followEvents(platform, 'signals', [...OF_RUNS, ...OF_MODELS, ...OF_TOOLS, ...OF_REVIEWS], fold);
}
