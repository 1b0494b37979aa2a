import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../platform/package-path';
import type { ModelPaths } from './embed.worker';
import type { Model } from './model';
import type { Vector } from './vector';

/** Where each part of a model may be, best first. */
export const MODEL_FILES = {
  weights: ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model_quantized.onnx', 'model.onnx'],
  tokenizer: ['tokenizer.json'],
  tokenizerConfig: ['tokenizer_config.json'],
  pooling: ['1_Pooling/config.json'],
} as const;

function pathsIn(folder: string): ModelPaths {
  const find = (part: keyof ModelPaths): string | undefined =>
    MODEL_FILES[part].map((path) => join(folder, path)).find(existsSync);
  const [weights, tokenizer] = [find('weights'), find('tokenizer')];
  if (!weights || !tokenizer) throw new Error(`${folder} must hold tokenizer.json and onnx/model.onnx`);
  return { weights, tokenizer, tokenizerConfig: find('tokenizerConfig'), pooling: find('pooling') };
}

/** Runs an ONNX model in a worker thread. */
export async function openLocalModel(folder: string): Promise<Model> {
  const worker = new Worker(packagePath('dist', 'embed.worker.js'), { workerData: pathsIn(folder) });
  const [digest] = await once(worker, 'message');
  const waiting: { resolve(vector: Vector): void; reject(error: Error): void }[] = [];
  let failure: Error | undefined;
  const fail = (error: Error): void => {
    failure ??= error;
    for (const { reject } of waiting.splice(0)) reject(failure);
  };
  worker.on('message', (vector: Vector) => waiting.shift()?.resolve(vector));
  worker.on('error', fail);
  worker.on('exit', () => fail(new Error('its thread stopped')));

  const embedOne = (text: string): Promise<Vector> =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.push({ resolve, reject });
      worker.postMessage(text);
    });
  return {
    id: `onnx:${String(digest).slice(0, 16)}`,
    async embed(texts) {
      // In turn, so that a search waits behind one text of the indexer and not behind its whole batch.
      const vectors: Vector[] = [];
      for (const text of texts) vectors.push(await embedOne(text));
      return vectors;
    },
    close: () => worker.terminate(),
  };
}
