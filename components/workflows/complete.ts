import type { EditorState } from '@codemirror/state';
import { api } from '@/components/client/trpc';
import { failurePolicySchema } from '@/server/domain/plan';

interface Completions {
  from: number;
  options: { label: string; detail?: string }[];
  filter?: boolean;
}

/** Offers the skills after `capability:`, and the policies after `onFailure:`. */
export async function complete({
  state,
  pos,
}: {
  state: EditorState;
  pos: number;
}): Promise<Completions | null> {
  const before = state.sliceDoc(state.doc.lineAt(pos).from, pos);
  const [, key, typed = ''] = /\b(capability|onFailure): +([^#,{}]*)$/.exec(before) ?? [];
  const from = pos - typed.length;
  if (key === 'onFailure') return { from, options: failurePolicySchema.options.map((label) => ({ label })) };
  if (!key) return null;
  const { items } = await api.workflows.skills.query({ text: typed.slice(0, 200) });
  return { from, filter: false, options: items.map(({ key: label, name: detail }) => ({ label, detail })) };
}
