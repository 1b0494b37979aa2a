import { z } from 'zod';
import { openSavedFile, type SavedFile } from './hosting/saved-file';

const memorySchema = z.object({
  /** By account. They are kept so that every start can print them. */
  passwords: z.record(z.string(), z.string()).default({}),
  hasCorpus: z.boolean().optional(),
  hasMemories: z.boolean().optional(),
  agentPort: z.int().optional(),
  /** The moment that the history leads up to, and how many of its requests have been played. */
  history: z.object({ endsAt: z.number(), played: z.int() }).optional(),
});

/** What the demo must still know after a restart. */
export type Memory = SavedFile<z.infer<typeof memorySchema>>;

export function openMemory(path: string): Memory {
  return openSavedFile(path, memorySchema);
}
