import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { queryClient, trpc } from '@/components/client/trpc';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog, FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Progress } from '@/components/ui/progress';
import { documentPath, importInTurn, sizeProblem, type Imported } from '@/server/domain/knowledge';
import type { Document } from './standing';
import { TermsFields } from './terms-fields';

const OUTCOMES: Record<Imported['outcome'], [Tone, string]> = {
  imported: ['ok', 'Imported'],
  updated: ['ok', 'Updated'],
  unchanged: ['neutral', 'Already there'],
  failed: ['danger', 'Not imported'],
};

/** Each file goes by itself, so that progress shows and no failure takes another file with it. */
async function send(file: File, fields: FormData): Promise<Imported> {
  const failed = (cause: Imported['cause'], message: string): Imported => ({
    name: file.name,
    outcome: 'failed',
    id: null,
    cause,
    message,
  });
  const tooLarge = sizeProblem(file.size);
  if (tooLarge) return failed('too_large', tooLarge);
  const body = new FormData();
  for (const [name, value] of fields) body.append(name, value);
  body.append('file', file);
  const response = await fetch('/api/v1/knowledge/files', { method: 'POST', body }).catch(() => null);
  const answer = (await response?.json().catch(() => null)) as {
    items?: Imported[];
    message?: string;
  } | null;
  // A field of the form is at fault, and the form stays open to be put right.
  if (response?.status === 400) throw new Error(answer?.message);
  return (
    answer?.items?.[0] ?? failed('unreadable', answer?.message ?? 'The file could not be sent. Try it again.')
  );
}

function Results({ items, onClose }: { items: Imported[]; onClose: () => void }): ReactNode {
  const failed = items.filter(({ outcome }) => outcome === 'failed');
  return (
    <Dialog
      wide
      title={`${items.length - failed.length} of ${countOf(items.length, 'file')} in the corpus`}
      onClose={onClose}
    >
      <ul aria-label="Files" className="divide-y">
        {[...new Set([...failed, ...items])].map(({ name, outcome, id, message }, index) => (
          <li key={index} className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-3 py-2">
            <span className="font-medium wrap-anywhere">
              {id ? (
                <Link href={documentPath(id)} className="link">
                  {name}
                </Link>
              ) : (
                name
              )}
            </span>
            <Badge tone={OUTCOMES[outcome][0]}>{OUTCOMES[outcome][1]}</Badge>
            {message && <p className="col-span-2 text-muted wrap-anywhere">{message}</p>}
          </li>
        ))}
      </ul>
      <div className="mt-3 flex justify-end">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

/** With `revising`, it imports the one file that is to supersede that document. */
export function ImportDialog({ revising, onClose }: { revising?: Document; onClose: () => void }): ReactNode {
  const [files, setFiles] = useState<File[]>([]);
  const [sent, setSent] = useState(0);
  const upload = useMutation({
    meta: { inlineError: true },
    mutationFn(fields: FormData) {
      setSent(0);
      return importInTurn(files, (file) => send(file, fields).finally(() => setSent((count) => count + 1)));
    },
    onSettled: () => void queryClient.invalidateQueries(trpc.knowledge.pathFilter()),
  });
  if (upload.data) return <Results items={upload.data} onClose={onClose} />;
  const terms = revising && {
    ...revising,
    ownerId: undefined,
    ownerName: undefined,
    effectiveOn: undefined,
    expiresOn: null,
    // One that was withdrawn before it took effect has left the one before it in force.
    supersedes: [revising.id, ...(revising.standing === 'withdrawn' ? revising.supersedes : [])],
  };
  return (
    <FormDialog
      wide
      title={revising ? `Revise ${revising.id}` : 'Import documents'}
      description="What a file says in its front matter comes before these fields."
      submitLabel={files.length > 1 ? `Import ${files.length} files` : 'Import'}
      mutation={upload}
      onSubmit={upload.mutate}
      onClose={onClose}
    >
      <Field label={revising ? 'File' : 'Files'} hint="Markdown, text, HTML or PDF, up to 20 MB each.">
        <Input
          type="file"
          required
          multiple={!revising}
          className="h-auto py-1.5 file:mr-3 file:font-medium"
          onChange={({ target }) => setFiles([...(target.files ?? [])])}
        />
      </Field>
      {files.length <= 1 && (
        <Field
          label="Id"
          optional
          hint="What citations name, for good. Made from the file’s name by default."
        >
          <Input name="id" maxLength={100} />
        </Field>
      )}
      <TermsFields terms={terms ?? {}} />
      {upload.isPending && <Progress label="Files imported" value={Math.min(1, sent / files.length)} />}
    </FormDialog>
  );
}
