import { createParser } from 'eventsource-parser';
import { isJsonObject, parseJson, type JsonObject } from '../domain/json';
import { idOf, isMessage, merged, objectsIn, stateOf, unwrap } from './decode';

export interface StreamReader {
  /** Returns true once the stream has said all that it will. */
  feed(chunk: Buffer): boolean;
  /** What a reply that was not streamed would have held; undefined before the first event. */
  body(): JsonObject | undefined;
}

export interface StreamOptions {
  /** A stream that continues a task may open with the task as it stood, still asking for input. */
  continues: boolean;
  /** Given the task, without its artifacts and metadata, each time that its status says it is under way. */
  onWorking?: (task: JsonObject) => void;
}

/** Folds server-sent events, in the shapes of either version, into one task or message. */
export function createStreamReader({ continues, onWorking }: StreamOptions): StreamReader {
  const decoder = new TextDecoder();
  // Pieces are collected and put together once, as a stream may have tens of thousands.
  const artifacts = new Map<unknown, { pieces: JsonObject[]; parts: JsonObject[] }>();
  const metadata: JsonObject[] = [];
  let task: JsonObject | undefined;
  let final: JsonObject | undefined;
  let done = false;

  function addArtifact(artifact: JsonObject, append: boolean): void {
    const id = artifact.artifactId ?? artifacts.size;
    const earlier = append ? artifacts.get(id) : undefined;
    const { pieces, parts } = earlier ?? { pieces: [], parts: [] };
    pieces.push(artifact);
    for (const part of objectsIn(artifact.parts)) {
      const last = parts.at(-1);
      // Appended text continues mid-word.
      if (earlier && typeof last?.text === 'string' && typeof part.text === 'string') last.text += part.text;
      else parts.push(part);
    }
    artifacts.set(id, { pieces, parts });
  }

  function take(envelope: JsonObject): void {
    const result = isJsonObject(envelope.result) ? envelope.result : envelope;
    const update = result.statusUpdate ?? result.artifactUpdate;
    const event = isJsonObject(update) ? update : unwrap(result);
    if (envelope.error || (isMessage(event) && !task)) {
      final = envelope.error ? envelope : event;
      done = true;
      return;
    }
    if (!event.status && !event.artifact && !isMessage(event)) return;
    const isOpening = !task && 'id' in event;
    task ??= { id: event.taskId ?? event.id, contextId: event.contextId, status: { state: 'working' } };
    if (isMessage(event)) task.history = [event];
    if (event.status) task.status = event.status;
    if (event.history) task.history = event.history;
    if (isJsonObject(event.metadata)) metadata.push(event.metadata);
    for (const artifact of objectsIn(event.artifacts ?? [event.artifact]))
      addArtifact(artifact, event.append === true);
    const state = stateOf(task);
    const isStale = continues && isOpening && (state === 'input_required' || state === 'auth_required');
    done = state !== 'working' && !isStale;
    if (state === 'working' && event.status && idOf(task.id))
      onWorking?.({ ...task, history: event.history });
  }

  const parser = createParser({
    onEvent({ data }) {
      const envelope = done ? undefined : parseJson(data);
      if (isJsonObject(envelope)) take(envelope);
    },
  });
  return {
    feed(chunk) {
      parser.feed(decoder.decode(chunk, { stream: true }));
      return done;
    },
    body: () =>
      final ??
      (task && {
        ...task,
        metadata: merged(metadata),
        artifacts: [...artifacts.values()].map(({ pieces, parts }) => ({ ...merged(pieces), parts })),
      }),
  };
}
