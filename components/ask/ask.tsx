'use client';

import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useViewer } from '@/components/client/viewer';
import { FirstStepsGuide } from '@/components/first-steps/guide';
import { RunLinks } from '@/components/runs/run-links';
import { Page, PageHeader } from '@/components/ui/page';
import { setUrlParams, useUrlState } from '@/components/ui/use-url-state';
import { AskedRun } from './asked-run';
import type { Attachment } from './attachments';
import { Composer } from './composer';
import { Examples } from './examples';

export function Ask(): ReactNode {
  const viewer = useViewer();
  // The command palette hands over words in `q`, also while this page is open.
  const [given] = useUrlState('q');
  const [runId] = useUrlState('run');
  const [text, setText] = useState(given);
  const [files, setFiles] = useState<Attachment[]>([]);
  const [seen, setSeen] = useState(given);
  if (given !== seen) {
    setSeen(given);
    setText(given);
  }
  const preview = useMutation(trpc.runs.preview.mutationOptions({ meta: { inlineError: true } }));
  const start = useMutation(
    trpc.runs.start.mutationOptions({
      meta: { inlineError: true },
      onSuccess({ id }) {
        setText('');
        setFiles([]);
        preview.reset();
        setUrlParams({ run: id, q: null }, 'push');
      },
    }),
  );
  function pick(request: string): void {
    setText(request);
    document.getElementById('request')?.focus();
  }
  return (
    <Page width="narrow">
      <PageHeader
        title="Ask"
        description="Say what you need. Signalbox finds the agents, and holds anything risky for a person."
      />
      <Composer
        text={text}
        onChange={setText}
        attached={{ files, onChange: setFiles }}
        start={start}
        preview={preview}
      />
      {runId ? (
        <AskedRun key={runId} id={runId} onAskAgain={pick} />
      ) : (
        <FirstStepsGuide>
          <Examples onPick={pick} />
        </FirstStepsGuide>
      )}
      <RunLinks
        title="Your recent requests"
        filter={{ principalId: viewer.id, origin: 'request' }}
        exceptId={runId}
        hrefPrefix="/ask?run="
      />
    </Page>
  );
}
