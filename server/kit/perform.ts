import type { Message } from '@a2a-js/sdk';
import { z } from 'zod';
import { SIGNALBOX_EXTENSION } from '../a2a/extension';
import { isJsonObject, type JsonObject } from '../domain/json';
import { Declined, Failed, Unclear, type Agent, type Call } from './agent';
import { mediaTypeOf } from './card';

const addressSchema = z.object({ skillId: z.string().optional(), identityToken: z.string().optional() });
const grantSchema = z.object({ token: z.string(), gatewayUrl: z.string(), toolsUrl: z.string() });

export interface Asked {
  skillId: string | undefined;
  args: JsonObject;
  call: Omit<Call, 'signal'>;
}

/** How a task ends. The artifact is in the protocol's JSON form. */
export type Ending =
  | { state: 'COMPLETED'; artifact: object }
  | { state: 'REJECTED' | 'INPUT_REQUIRED' | 'FAILED' | 'CANCELED'; why: string };

/** `earlier` is what the task was asked before it put a question. */
export function readMessage({ messageId, metadata, parts }: Message, earlier?: Omit<Asked, 'call'>): Asked {
  const ours: unknown = metadata?.[SIGNALBOX_EXTENSION];
  const { skillId = earlier?.skillId, identityToken } = addressSchema.safeParse(ours).data ?? {};
  const data: unknown = parts.find(({ content }) => content?.$case === 'data')?.content?.value;
  const text = parts.flatMap(({ content }) => (content?.$case === 'text' ? content.value : [])).join('\n');
  return {
    skillId,
    args: { ...earlier?.args, ...(isJsonObject(data) ? data : {}) },
    call: { id: messageId, text, identityToken, grant: grantSchema.safeParse(ours).data },
  };
}

async function artifactOf({ skills }: Agent, asked: Asked, signal: AbortSignal): Promise<object> {
  const [only] = skills.length === 1 ? skills : [];
  const skill = asked.skillId ? skills.find(({ id }) => id === asked.skillId) : only;
  if (!skill) throw new Declined(`Name one of these skills: ${skills.map(({ id }) => id).join(', ')}.`);
  const input = await skill.input.safeParseAsync(asked.args);
  if (!input.success) throw new Declined(z.prettifyError(input.error));

  const { data, text, costUsd, ...report } = await skill.run(input.data, { ...asked.call, signal });
  await skill.output.parseAsync(data);
  return {
    artifactId: 'answer',
    parts: [{ text: text ?? JSON.stringify(data) }, { data, mediaType: mediaTypeOf(skill, 'output') }],
    metadata: { [SIGNALBOX_EXTENSION]: { ...report, costUsd: costUsd ?? skill.costUsd } },
  };
}

/** Does the work that a message asks for. It never rejects. */
export async function perform(
  agent: Agent,
  asked: Asked,
  signal: AbortSignal,
  onError: (error: unknown) => void,
): Promise<Ending> {
  try {
    return { state: 'COMPLETED', artifact: await artifactOf(agent, asked, signal) };
  } catch (error) {
    if (error instanceof Unclear) return { state: 'INPUT_REQUIRED', why: error.message };
    if (error instanceof Declined) return { state: 'REJECTED', why: error.message };
    if (error instanceof Failed) return { state: 'FAILED', why: error.message };
    if (signal.aborted) return { state: 'CANCELED', why: 'The task was cancelled.' };
    onError(error);
    return { state: 'FAILED', why: 'The agent failed. Its log has the cause.' };
  }
}
