import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { documentKeySchema, documentPath } from '@/server/domain/knowledge';
import type { StepResult } from '@/server/domain/result';
import { DocumentLinks, StandingBadges, type Document } from './standing';
import { withSuccessor, type WithSuccessor } from './with-successor';

/** Undefined for a source that is no document of the corpus. */
function useDocument(id = ''): Document | undefined {
  const enabled = useCan('knowledge.read') && documentKeySchema.safeParse(id).success;
  return useQuery(trpc.knowledge.cited.queryOptions({ id }, { enabled })).data ?? undefined;
}

/** What the corpus knows of a source that a run cited on `day`. */
export function CitedDocument({ id, day }: { id: string; day?: string }): ReactNode {
  const document = useDocument(id);
  if (!document) return null;
  const { title, supersededOn, supersededBy, expiresOn } = document;
  const before = (end: string | null): boolean => Boolean(end && day && end <= day);
  return (
    <>
      <p className="flex flex-wrap items-center gap-1.5">
        {title} <StandingBadges {...document} />
      </p>
      {supersededOn && (
        <Callout tone={before(supersededOn) ? 'warn' : 'neutral'}>
          Superseded by <DocumentLinks ids={supersededBy} /> on {supersededOn}
          {before(supersededOn) && ', before this run relied on it'}.
        </Callout>
      )}
      {before(expiresOn) && (
        <Callout tone="warn">It expired on {expiresOn}, before this run relied on it.</Callout>
      )}
      <ButtonLink href={documentPath(id)}>Open the document</ButtonLink>
    </>
  );
}

/** In a replay, offers a step's output as it would have been with the document that superseded its source. */
export function UseSuccessor(props: {
  id: string;
  recorded: StepResult | null;
  onUse: (output: WithSuccessor) => void;
}): ReactNode {
  const document = useDocument(props.id);
  const successor = useDocument(document?.supersededBy[0]);
  if (!document || !successor?.text) return null;
  return (
    <Button onClick={() => props.onUse(withSuccessor(props.recorded, document, successor))}>
      Use {successor.id}, which superseded it
    </Button>
  );
}
