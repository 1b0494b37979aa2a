import { useState } from 'react';
import { z } from 'zod';
import { useViewer } from '@/components/client/viewer';
import { parseJson } from '@/server/domain/json';

const draftSchema = z.object({ text: z.string(), baseVersion: z.int() });
type Draft = z.infer<typeof draftSchema>;

/** A text and the version that it began from. Until it is saved, it outlasts a reload or a visit to another page. */
export function useDraft(key: string, saved: Draft): [Draft, (draft: Draft) => void, () => void] {
  const name = `workflow ${useViewer().id} ${key}`;
  const [draft, setDraft] = useState(
    () => draftSchema.safeParse(parseJson(sessionStorage.getItem(name) ?? '')).data ?? saved,
  );
  const forget = (): void => sessionStorage.removeItem(name);
  function change(next: Draft): void {
    setDraft(next);
    if (next.text === saved.text) forget();
    else sessionStorage.setItem(name, JSON.stringify(next));
  }
  return [draft, change, forget];
}
