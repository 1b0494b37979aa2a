'use client';

import { useQuery } from '@tanstack/react-query';
import dynamic from 'next/dynamic';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Loaded, LoadingState } from '@/components/ui/states';
import { NEW } from './starter';

// CodeMirror is large, and only this page needs it.
const Editor = dynamic(async () => (await import('./editor')).Editor, {
  ssr: false,
  loading: () => <LoadingState />,
});

export function WorkflowPage(): ReactNode {
  const { key } = useParams<{ key: string }>();
  // The editor keeps its first text, so that must not be a stale one from an earlier visit.
  const stored = useQuery(trpc.workflows.get.queryOptions({ key }, { enabled: key !== NEW, gcTime: 0 }));
  if (key === NEW) return <Editor stored={null} />;
  return <Loaded query={stored}>{(workflow) => <Editor key={key} stored={workflow} />}</Loaded>;
}
