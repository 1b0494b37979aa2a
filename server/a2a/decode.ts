import { MAX_NESTING, isDeeperThan, isJsonObject, type JsonObject } from '../domain/json';
import type { FilePart } from '../domain/result';
import { reportSchema, SIGNALBOX_EXTENSION } from './extension';
import { WireError, type Reply } from './wire';

// Replies are read by their shape, not by the version on the card: some servers declare one and send another.

const STATES = new Map<string, Reply['state']>([
  ['submitted', 'working'],
  ['working', 'working'],
  ['unknown', 'working'],
  ['unspecified', 'working'],
  ['completed', 'completed'],
  ['input_required', 'input_required'],
  ['auth_required', 'auth_required'],
  ['failed', 'failed'],
  ['rejected', 'rejected'],
  ['canceled', 'canceled'],
  ['cancelled', 'canceled'],
]);

export const badReply = (problem: string): WireError => new WireError('bad_reply', problem, true);

export const objectsIn = (list: unknown): JsonObject[] =>
  Array.isArray(list) ? list.filter(isJsonObject) : [];

/** Ids are stored and sent back, so only printable ones of a sane length are kept. */
export const idOf = (value: unknown): string | undefined =>
  typeof value === 'string' && /^[^\p{C}]{1,500}$/u.test(value) ? value : undefined;

export function stateOf(task: JsonObject): Reply['state'] | undefined {
  const state = isJsonObject(task.status) ? task.status.state : undefined;
  if (typeof state !== 'string') return undefined;
  return STATES.get(state.toLowerCase().replace('task_state_', '').replace('-', '_'));
}

export const isMessage = (value: JsonObject): boolean =>
  !('status' in value) && (Array.isArray(value.parts) || Array.isArray(value.content));

/** Takes a task or message out of its 1.0 wrapper, if it has one. */
export function unwrap(result: JsonObject): JsonObject {
  const inner = result.task ?? result.message ?? result.msg;
  return isJsonObject(inner) ? inner : result;
}

/** In one pass: spreading each into the last would take minutes for a reply of many small parts. */
export const merged = (objects: JsonObject[]): JsonObject | null =>
  objects.length > 0 ? Object.fromEntries(objects.flatMap((object) => Object.entries(object))) : null;

type Content = Pick<Reply, 'text' | 'data' | 'files'>;

/** `nested` is for 0.3 over HTTP+JSON, which wraps each data part once more. */
function contentOf(holders: JsonObject[], nested: boolean): Content {
  const texts: string[] = [];
  const files: FilePart[] = [];
  const data: JsonObject[] = [];
  for (const holder of holders) {
    for (const part of objectsIn(holder.parts ?? holder.content)) {
      if (typeof part.text === 'string') {
        if (part.text) texts.push(part.text);
      } else if (part.data !== undefined && part.data !== null) {
        if (isDeeperThan(part.data, MAX_NESTING))
          throw badReply(`The reply’s data is nested more than ${MAX_NESTING} levels deep.`);
        const value = nested && !part.kind && isJsonObject(part.data) ? (part.data.data ?? {}) : part.data;
        data.push(isJsonObject(value) ? value : { value });
      } else files.push(...fileOf(part));
    }
  }
  return { text: texts.join('\n'), data: merged(data), files };
}

function fileOf(part: JsonObject): FilePart[] {
  const file = isJsonObject(part.file) ? part.file : part;
  const url = file.url ?? file.uri ?? file.fileWithUri;
  const base64 = file.raw ?? file.bytes ?? file.fileWithBytes;
  const about = {
    name: idOf(file.filename ?? file.name) ?? 'file',
    mediaType: idOf(file.mediaType ?? file.mimeType) ?? 'application/octet-stream',
  };
  if (typeof url === 'string') return [{ ...about, url }];
  return typeof base64 === 'string' ? [{ ...about, base64 }] : [];
}

function reportOf(holders: JsonObject[]): Reply['report'] {
  const report = merged(
    objectsIn(holders.map(({ metadata }) => isJsonObject(metadata) && metadata[SIGNALBOX_EXTENSION])),
  );
  return report ? reportSchema.parse(report) : {};
}

/** Some agents leave their answer only as the last turn of the history. */
function lastAgentTurn(task: JsonObject): JsonObject[] {
  const last = objectsIn(task.history).at(-1);
  return last && (last.role === 'agent' || last.role === 'ROLE_AGENT') ? [last] : [];
}

export function decodeResult(result: unknown, nested: boolean): Reply {
  if (!isJsonObject(result)) throw badReply('The reply holds neither a task nor a message.');
  const body = unwrap(result);
  const contextId = idOf(body.contextId);
  if (isMessage(body))
    return { state: 'completed', contextId, ...contentOf([body], nested), report: reportOf([body]) };

  const state = stateOf(body);
  if (!state) throw badReply('The reply holds neither a message nor a task in a known state.');
  const taskId = idOf(body.id);
  if (!taskId && state === 'working') throw badReply('The task is still under way, but has no id.');
  const artifacts = objectsIn(body.artifacts);
  const status = objectsIn([isJsonObject(body.status) && body.status.message]);

  // A finished task answers in its artifacts. Any other explains itself in its status.
  const [first, second] = state === 'completed' ? [artifacts, status] : [status, artifacts];
  let content = contentOf(first, nested);
  if (!content.text || !content.data) {
    const more = contentOf(second, nested);
    content = {
      text: content.text || more.text,
      data: content.data ?? more.data,
      files: [...content.files, ...more.files],
    };
  }
  if (!content.text && !content.data && content.files.length === 0)
    content = contentOf(lastAgentTurn(body), nested);
  return { state, taskId, contextId, ...content, report: reportOf([body, ...artifacts, ...status]) };
}
