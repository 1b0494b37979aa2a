import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useDeferredValue, useEffect, useMemo, useState } from 'react';
import { api } from '@/components/client/trpc';
import type { WorkflowFile } from '@/server/domain/workflow';
import { readWorkflow, type Problem, type ReadWorkflow } from '@/server/domain/workflow-yaml';
import type { Checked } from './types';

const PAUSE_MS = 300;

export interface Check {
  problems: Problem[];
  /** The last text that could be drawn, so that the graph does not vanish in the middle of a word. */
  drawn: (ReadWorkflow & { workflow: WorkflowFile }) | null;
  skills: Checked['steps'];
  fit: Checked['fit'];
  /** The server has yet to judge this text. */
  pending: boolean;
  error: unknown;
}

/** The text's own faults at once, and those that depend on agents and limits after a pause in typing. */
export function useCheck(text: string, request: string): Check {
  const yaml = useDeferredValue(text);
  const read = useMemo(() => readWorkflow(yaml), [yaml]);
  const sound = read.problems.length === 0;
  const [drawn, setDrawn] = useState<Check['drawn']>(null);
  if (sound && read.workflow && drawn?.workflow !== read.workflow)
    setDrawn({ ...read, workflow: read.workflow });

  const [asked, setAsked] = useState({ yaml, request });
  useEffect(() => {
    const timer = setTimeout(() => sound && setAsked({ yaml, request }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [yaml, request, sound]);
  // It is sent as a mutation because a workflow is too long for an address.
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [['workflows', 'check'], asked],
    queryFn: ({ signal }) => api.workflows.check.mutate(asked, { signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    meta: { live: ['registry', 'policy'] },
  });
  const current = asked.yaml === yaml && !isPlaceholderData ? data : undefined;
  return {
    drawn,
    error,
    problems: sound && current ? current.problems : read.problems,
    skills: data?.steps ?? [],
    fit: asked.request === request ? (current?.fit ?? null) : null,
    pending: sound && !current && !error,
  };
}
