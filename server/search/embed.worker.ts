import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import { InferenceSession, Tensor, env } from 'onnxruntime-web';
import { meanOf, type Vector } from './vector';

export interface ModelPaths {
  weights: string;
  tokenizer: string;
  tokenizerConfig: string | undefined;
  pooling: string | undefined;
}

/** Time grows with length, and what is wanted is nearly always said by then. */
const MAX_TOKENS = 128;

const paths = workerData as ModelPaths;
const jsonAt = (path: string | undefined): Record<string, unknown> =>
  path ? JSON.parse(new TextDecoder().decode(readFileSync(path))) : {};

// The other cores are for runs.
env.wasm.numThreads = 1;
env.logLevel = 'fatal';

async function load(): Promise<{ session: InferenceSession; digest: string }> {
  const weights = readFileSync(paths.weights);
  const digest = createHash('sha256').update(weights).digest('hex');
  // Left alone, V8 optimises much of the runtime that is barely warm, which takes 200 MB and gains nothing.
  // A module reads this budget as it starts. The flag is the whole process's, so it is put back.
  setFlagsFromString('--wasm-tiering-budget=200000000');
  try {
    return { digest, session: await InferenceSession.create(weights, { logSeverityLevel: 4 }) };
  } finally {
    setFlagsFromString('--wasm-tiering-budget=1800000');
  }
}

const tokenizer = new Tokenizer(jsonAt(paths.tokenizer), jsonAt(paths.tokenizerConfig));
const poolsFirstToken = jsonAt(paths.pooling).pooling_mode_cls_token === true;
const { session, digest } = await load();

async function embed(text: string): Promise<Vector> {
  const { ids } = tokenizer.encode(text);
  // The last token closes the text, and the model expects it.
  if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
  const valuesOf = (input: string): number[] =>
    input === 'input_ids' ? ids : ids.map(() => Number(input === 'attention_mask'));
  const outputs = await session.run(
    Object.fromEntries(
      session.inputNames.map((input) => [
        input,
        new Tensor('int64', BigInt64Array.from(valuesOf(input), BigInt), [1, ids.length]),
      ]),
    ),
  );
  const output = outputs.sentence_embedding ?? Object.values(outputs)[0];
  const [data, width = 0] = [output?.data, output?.dims.at(-1)];
  if (!(data instanceof Float32Array)) throw new Error('its output is not a vector');
  const rows = Array.from({ length: poolsFirstToken ? 1 : data.length / width }, (_, row) =>
    data.subarray(row * width, (row + 1) * width),
  );
  return meanOf(rows);
}

// One text at a time, answered in order. Padding a batch would change the vectors of a quantised model.
let turn = Promise.resolve();
parentPort?.on('message', (text: string) => {
  turn = turn.then(async () => parentPort?.postMessage(await embed(text)));
});
parentPort?.postMessage(digest);
