'use client';

import { useMutation } from '@tanstack/react-query';
import { Download, History, Play, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useViewer } from '@/components/client/viewer';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field, Input } from '@/components/ui/field';
import { optionsOf } from '@/components/ui/options';
import { FillPage, PageHeader } from '@/components/ui/page';
import { readText } from '@/components/ui/read-settings';
import { keyFrom } from '@/components/ui/key-from';
import { saveFile } from '@/components/ui/save-file';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { toast } from '@/components/ui/toast';
import { ImportFile } from '@/components/ui/yaml-buttons';
import { Code } from './code';
import { CreateDialog, RetireDialog } from './dialogs';
import { Format } from './format';
import { WorkflowGraph } from './graph';
import { Problems } from './problems';
import { SkillList } from './skill-list';
import { NEW, starterFor } from './starter';
import type { Stored } from './types';
import { useCheck } from './use-check';
import { useDraft } from './use-draft';
import { Versions } from './versions';

const PANES = { graph: 'Graph', skills: 'Skills', format: 'Format' };

/** CodeMirror holds every line ending as a line feed. */
const asEdited = (text: string): string => text.replace(/\r\n?/g, '\n');

/** `stored` is null for a workflow that has not been saved yet. */
export function Editor({ stored }: { stored: Stored | null }): ReactNode {
  const viewer = useViewer();
  const saved = {
    text: asEdited(stored?.yaml ?? starterFor(viewer.useCaseKeys[0] ?? '')),
    baseVersion: stored?.version ?? 0,
  };
  const [{ text, baseVersion }, setDraft, forgetDraft] = useDraft(stored?.key ?? NEW, saved);
  const setText = (next: string): void => setDraft({ text: asEdited(next), baseVersion });
  const [request, setRequest] = useState('');
  const [pane, setPane] = useState<keyof typeof PANES>('graph');
  const [goTo, setGoTo] = useState<{ line: number } | null>(null);
  const [dialog, setDialog] = useState<'create' | 'versions' | 'retire' | null>(null);
  const close = (): void => setDialog(null);
  const check = useCheck(text, request);
  const save = useMutation(
    trpc.workflows.save.mutationOptions({
      onSuccess({ version }, { yaml }) {
        setDraft({ text, baseVersion: version });
        if (yaml === text) forgetDraft();
        toast(`Saved as version ${version}.`);
      },
    }),
  );

  const name = check.drawn?.workflow.name ?? stored?.name ?? 'New workflow';
  const readOnly = stored?.mayEdit === false;
  const changed = text !== saved.text;
  const overtaken = saved.baseVersion > baseVersion && !save.isPending;
  const obstacle =
    (readOnly && 'Only an admin may change a workflow that serves every team.') ||
    (check.problems.some(({ severity }) => severity === 'error') && 'Mend the errors first.') ||
    (!changed && 'Nothing has changed.');

  const actions = (
    <>
      {!readOnly && <ImportFile read={readText} onImport={setText} />}
      <Button
        icon={<Download />}
        onClick={() =>
          saveFile(`${stored?.key ?? (keyFrom(name) || 'workflow')}.yaml`, text, 'application/yaml')
        }
      >
        Export
      </Button>
      {stored && (
        <>
          <Button icon={<History />} onClick={() => setDialog('versions')}>
            Versions
          </Button>
          {stored.useCases.length > 0 && (
            <ButtonLink icon={<Play />} href={`/ask?workflow=${stored.key}`}>
              Use in Ask
            </ButtonLink>
          )}
          {!readOnly && <Button icon={<Trash2 />} aria-label="Retire" onClick={() => setDialog('retire')} />}
        </>
      )}
      <Button
        variant="primary"
        busy={save.isPending}
        disabledReason={obstacle}
        onClick={() =>
          stored ? save.mutate({ key: stored.key, yaml: text, baseVersion }) : setDialog('create')
        }
      >
        Save
      </Button>
    </>
  );
  const badges = (
    <>
      {stored && <Badge>Version {baseVersion}</Badge>}
      {changed && <Badge tone="warn">Not saved</Badge>}
      {readOnly && <Badge>Read only</Badge>}
    </>
  );
  const header = (
    <>
      <PageHeader
        title={name}
        back={{ href: '/workflows', label: 'Workflows' }}
        badges={badges}
        actions={actions}
      />
      {overtaken && (
        <Callout
          tone="warn"
          action={
            <>
              <Button size="sm" onClick={() => setDraft(saved)}>
                Take theirs
              </Button>
              <Button size="sm" onClick={() => setDraft({ ...saved, text })}>
                Keep mine
              </Button>
            </>
          }
        >
          {stored?.versions[0]?.authorName} has saved version {saved.baseVersion} since this text was opened.
        </Callout>
      )}
    </>
  );

  const graph = check.drawn ? (
    <WorkflowGraph {...check} drawn={check.drawn} onPick={(line) => setGoTo({ line })} />
  ) : (
    <EmptyState title="Nothing to draw yet">The graph appears once the errors are mended.</EmptyState>
  );

  return (
    <FillPage header={header}>
      <div className="grid flex-1 grid-cols-1 lg:min-h-0 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <section aria-label="Text" className="flex min-h-0 flex-col lg:border-r">
          <div className="min-h-0 max-lg:h-96 max-md:text-[16px] lg:flex-1">
            <Code text={text} onChange={setText} problems={check.problems} goTo={goTo} readOnly={readOnly} />
          </div>
          <Problems check={check} onPick={(line) => setGoTo({ line })} />
        </section>
        <section aria-label="Beside the text" className="flex min-h-0 flex-col max-lg:border-t">
          <div className="border-b px-4 py-2">
            <Segmented label="Show" options={optionsOf(PANES)} value={pane} onChange={setPane} />
          </div>
          <div
            role="group"
            aria-label={PANES[pane]}
            tabIndex={0}
            className="min-h-0 overflow-y-auto -outline-offset-2 max-lg:h-96 lg:flex-1"
          >
            {pane === 'graph' && graph}
            {pane === 'skills' && <SkillList />}
            {pane === 'format' && <Format />}
          </div>
          <div className="min-h-28 border-t px-4 py-3">
            <Field
              label="Would a request use it?"
              hint={
                <span aria-live="polite">
                  {check.fit &&
                    (check.fit.fits ? 'Yes. It is like one of the examples.' : `No. ${check.fit.why}`)}
                </span>
              }
            >
              <Input
                placeholder="Type a request"
                value={request}
                onChange={({ target }) => setRequest(target.value)}
              />
            </Field>
          </div>
        </section>
      </div>
      {dialog === 'create' && (
        <CreateDialog name={name} yaml={text} onCreated={forgetDraft} onClose={close} />
      )}
      {stored && dialog === 'versions' && (
        <Versions stored={stored} text={text} onLoad={setText} onClose={close} />
      )}
      {stored && dialog === 'retire' && <RetireDialog stored={stored} onClose={close} />}
    </FillPage>
  );
}
