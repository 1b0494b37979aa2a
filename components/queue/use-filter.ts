import { useUrlChoice, useUrlState } from '@/components/ui/use-url-state';
import { prioritySchema, reviewKindSchema } from '@/server/domain/review';
import type { Filter } from './types';

export const VIEWS = { workable: 'For me to decide', mine: 'Held by me', all: 'Everything open' };

/** What the address asks the list to show. */
export function useFilter(): { view: keyof typeof VIEWS; filter: Filter } {
  const [view] = useUrlChoice('view', ['workable', 'mine', 'all']);
  const [queueKey] = useUrlState('queue');
  const [kind] = useUrlState('kind');
  const [priority] = useUrlState('priority');
  return {
    view,
    filter: {
      queueKey: queueKey || undefined,
      kind: reviewKindSchema.safeParse(kind).data,
      priority: prioritySchema.safeParse(priority).data,
    },
  };
}
