import { z } from 'zod';
import type { ToolOutcome } from '../../calls/tool-call';
import type { ToolCaller } from '../../calls/tool-caller';
import { stepInputSchema, stepResultSchema } from '../../domain/result';
import { describeReason } from '../../domain/run-status';
import { readPayload } from '../../evidence/payloads';
import { runStateSchema } from '../machine/state';
import { awaitRun } from '../read/watch';

/** An MCP client gives up after a minute by default. */
const LONGEST_WAIT_MS = 50_000;

export interface Pending {
  is: 'pending';
  /** `review`: a person has to approve it. `outcome`: a person has to find out whether it took effect. */
  awaits: 'review' | 'outcome' | 'tool';
}

const said = (text: string): z.infer<typeof stepResultSchema> => ({
  text,
  data: null,
  status: 'success',
  sources: [],
});

/** What became of a call that is a run. It waits while the run is at work, and never for a person. */
export async function outcomeOfRun(
  { platform, principal }: ToolCaller,
  runId: string,
  hungUp: AbortSignal,
): Promise<(ToolOutcome | Pending) & { runId: string }> {
  const { db, keys } = platform;
  const signal = AbortSignal.any([hungUp, AbortSignal.timeout(LONGEST_WAIT_MS)]);
  const { status } = await awaitRun({ platform, principal }, runId, signal);
  const {
    steps: [step],
    end,
  } = runStateSchema.parse((await db.run.findUniqueOrThrow({ where: { id: runId } })).state);
  if (step?.phase.is === 'completed') {
    const { result: ref } = step.phase;
    const result = ref && (await readPayload(db, keys, ref.id, stepResultSchema));
    const edit = await db.event.findFirst({
      where: { runId, type: 'step.reviewed', body: { path: ['data', 'edited'], equals: true } },
    });
    const sent =
      edit && step.approved && (await readPayload(db, keys, step.approved.action.input.id, stepInputSchema));
    return {
      is: 'done',
      runId,
      result:
        result ??
        said(
          ref
            ? 'It was carried out. Its result has been erased.'
            : 'A person confirmed that it was carried out.',
        ),
      note: edit
        ? `A reviewer changed the arguments${sent ? ` to ${JSON.stringify(sent.data)}` : ''} before approving.`
        : undefined,
    };
  }
  if (!end) {
    const awaits = step?.phase.is === 'unknown' ? 'outcome' : status === 'waiting_review' ? 'review' : 'tool';
    return { is: 'pending', awaits, runId };
  }
  const reason = end.cause ?? end.reason;
  const detail = end.detail && (await readPayload(db, keys, end.detail.id, z.string()));
  const message = [describeReason(reason), detail].filter(Boolean).join(' ');
  return { is: step?.attempts ? 'failed' : 'refused', reason, message, runId };
}
