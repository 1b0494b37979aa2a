import { useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { v4 as uuidv4 } from 'uuid';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, FileInput } from '@/components/ui/field';
import { fileOf, textOf } from '@/components/ui/form';
import { countOf, formatCount } from '@/components/ui/format';
import { Progress } from '@/components/ui/progress';
import { saveDownload } from '@/components/ui/save-file';
import { toast } from '@/components/ui/toast';

interface Props {
  /** The download, with its filter. */
  path: string;
  filter?: Record<string, string>;
  what: string;
  onClose: () => void;
}

export function ExportDialog({ path, filter, what, onClose }: Props): ReactNode {
  const readsContent = useCan('content.read');
  const oversees = useCan('evidence.oversee');
  const [exportId, setExportId] = useState('');
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  const save = useMutation({
    meta: { inlineError: true },
    onMutate: () => setExportId(''),
    async mutationFn(form: FormData) {
      const asked = ['content', 'administration'].flatMap((name) =>
        textOf(form, name) ? [[name, textOf(form, name)]] : [],
      );
      const checkpoint = fileOf(form, 'checkpoint');
      if (checkpoint) {
        const { readCheckpoint } = await import('./verify/check-files');
        asked.push(['since', String((await readCheckpoint(checkpoint)).size)]);
      }
      const id = uuidv4();
      running.current = new AbortController();
      const query = new URLSearchParams([...Object.entries(filter ?? {}), ...asked, ['exportId', id]]);
      // The server knows the id only once it has begun to answer.
      return saveDownload(`${path}?${query}`, {
        signal: running.current.signal,
        onStart: () => setExportId(id),
      });
    },
    onSuccess() {
      toast('The bundle is saved. Check it under Verify.');
      onClose();
    },
  });
  const progress = useQuery(
    trpc.evidence.progress.queryOptions(
      { id: exportId },
      { enabled: save.isPending && exportId !== '', refetchInterval: 500 },
    ),
  ).data;

  return (
    <FormDialog
      title={`Export ${what}`}
      description="A signed zip with the events, their proofs, a CSV and a report to print."
      submitLabel="Export"
      mutation={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <div className="grid gap-1">
        <Checkbox
          name="content"
          value="true"
          label="Include content"
          disabled={!readsContent}
          hint={
            readsContent
              ? 'Requests, arguments, results and what reviewers saw, unencrypted.'
              : 'An admin has not given you leave to read content.'
          }
        />
        {filter && oversees && (
          <Checkbox
            name="administration"
            value="true"
            label="Include administrative events"
            hint="Changes, sign-ins, denials, reads and exports in the period."
          />
        )}
      </div>
      <Field
        label="Earlier checkpoint"
        optional
        hint="To prove that the log only grew since one that you saved from Integrity. Your last 20 exports are covered anyway."
      >
        <FileInput name="checkpoint" />
      </Field>
      {save.isPending && (
        <div role="status" className="grid gap-1.5">
          <Progress label="Export" value={progress ? progress.runsDone / Math.max(1, progress.runs) : 0} />
          <p className="text-xs text-muted">
            {progress
              ? `${formatCount(progress.runsDone)} of ${countOf(progress.runs, 'run')}`
              : 'Sealing the latest events…'}
          </p>
        </div>
      )}
    </FormDialog>
  );
}
