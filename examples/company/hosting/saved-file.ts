import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { z } from 'zod';

export interface SavedFile<T> {
  readonly value: T;
  /** Returns once the change is on disk. A crash leaves the old file or the new one, never half of either. */
  change(edit: (value: T) => void): void;
}

/** A small JSON file, readable by its owner alone. The schema's defaults stand in while there is none. */
export function openSavedFile<T>(path: string, schema: z.ZodType<T>): SavedFile<T> {
  const value = schema.parse(existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});
  return {
    value,
    change(edit) {
      edit(value);
      const draft = openSync(`${path}.new`, 'w', 0o600);
      writeFileSync(draft, JSON.stringify(value, null, 2));
      fsyncSync(draft);
      closeSync(draft);
      renameSync(`${path}.new`, path);
    },
  };
}
