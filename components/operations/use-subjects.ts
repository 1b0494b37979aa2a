import { skipToken, useQuery } from '@tanstack/react-query';
import { trpc } from '@/components/client/trpc';
import type { Option } from '@/components/ui/field';
import type { SubjectKind } from '@/server/domain/alert-rule';

export type Kind = SubjectKind | 'capability' | 'upstream';

export const KIND_LABELS: Record<Kind, string> = {
  agent: 'Agent or tool server',
  capability: 'Skill',
  tool: 'Tool',
  use_case: 'Use case',
  route: 'Model route',
  queue: 'Queue',
  upstream: 'Provider',
};

/** Everything of one kind as options, after one that stands for no choice. */
export function useSubjects(kind: Kind | null, none = 'Choose…'): Option[] {
  const { data } = useQuery(trpc.operations.subjects.queryOptions(kind ? { kind } : skipToken));
  return [
    { value: '', label: none },
    ...(data?.items ?? []).map(({ id, name }) => ({ value: id, label: name })),
  ];
}
