import { useMutation } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox } from '@/components/ui/field';
import { LoadingState } from '@/components/ui/states';
import { toast } from '@/components/ui/toast';
import type { Change, FileProblem, Outcome } from '@/server/domain/config-outcome';
import { SECTION_NOUNS } from '@/server/domain/config-terms';

export interface ConfigText {
  name: string;
  text: string;
}

const ACTIONS = {
  add: { tone: 'ok', label: 'Add' },
  change: { tone: 'accent', label: 'Change' },
  remove: { tone: 'danger', label: 'Remove' },
} as const;

function whyNot(outcome: Outcome | undefined): string | undefined {
  if (!outcome) return 'The files have not been checked yet.';
  if (!outcome.valid) return 'Mend the errors, and import the files again.';
  return outcome.changes.length === 0 ? 'There is nothing to change.' : undefined;
}

/** Shows what the files would change, and applies exactly that. */
export function ReviewChanges({ files, onClose }: { files: ConfigText[]; onClose: () => void }): ReactNode {
  const [prune, setPrune] = useState(false);
  const diff = useMutation(trpc.config.diff.mutationOptions({ meta: { inlineError: true } }));
  const { mutate: check, data: outcome } = diff;
  useEffect(() => check({ files, prune }), [check, files, prune]);
  const apply = useMutation(
    trpc.config.applyFiles.mutationOptions({
      meta: { inlineError: true, untilFresh: true },
      onSuccess({ applied, release, inCandidate }) {
        if (!applied) return check({ files, prune });
        const waits = inCandidate ? ' It goes live when the open candidate is promoted.' : '';
        toast(release ? `Applied in release ${release}.${waits}` : 'Applied.');
        onClose();
      },
      onError: () => check({ files, prune }),
    }),
  );
  return (
    <FormDialog
      wide
      title={`Changes from ${files.length === 1 ? files[0]?.name : `${files.length} files`}`}
      description="They are applied together or not at all. Runs under way keep the release that they started with."
      submitLabel="Apply"
      disabledReason={whyNot(outcome)}
      mutation={diff.error ? diff : apply}
      onClose={onClose}
      onSubmit={() => apply.mutate({ files, prune, expect: outcome?.digest })}
    >
      <Checkbox
        label="Also remove what the files leave out of the sections that they have"
        checked={prune}
        onChange={setPrune}
      />
      {outcome ? <Found outcome={outcome} /> : !diff.error && <LoadingState rows={3} />}
    </FormDialog>
  );
}

function Found({ outcome: { valid, changes, unchanged, problems } }: { outcome: Outcome }): ReactNode {
  const of = (wanted: FileProblem['severity']): FileProblem[] =>
    problems.filter(({ severity }) => severity === wanted);
  return (
    <>
      <Problems tone="danger" title="Nothing can be applied" problems={of('error')} />
      <Problems tone="warn" title="Warnings" problems={of('warning')} />
      {valid && changes.length === 0 && (
        <Callout tone="ok">The installation already matches the files.</Callout>
      )}
      {valid && changes.length > 0 && (
        <>
          <ul aria-label="Changes" className="divide-y rounded-lg border">
            {changes.map((change) => (
              <ChangeRow key={change.section + change.key} change={change} />
            ))}
          </ul>
          <p className="text-muted">Unchanged: {unchanged}.</p>
        </>
      )}
    </>
  );
}

function Problems({
  tone,
  title,
  problems,
}: {
  tone: 'danger' | 'warn';
  title: string;
  problems: FileProblem[];
}): ReactNode {
  if (problems.length === 0) return null;
  return (
    <Callout tone={tone} title={title}>
      <ul className="grid gap-1">
        {problems.map(({ file, line, message }, index) => (
          <li key={index}>
            {file && <span className="font-medium">{`${file}, line ${line}: `}</span>}
            {message}
          </li>
        ))}
      </ul>
    </Callout>
  );
}

function ChangeRow({ change: { section, key, action, fields } }: { change: Change }): ReactNode {
  return (
    <li className="grid gap-1 px-3 py-2 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-2">
        <Badge tone={ACTIONS[action].tone}>{ACTIONS[action].label}</Badge>
        <span className="text-muted">{SECTION_NOUNS[section]}</span>
        <span className="font-medium">{key}</span>
      </p>
      {fields.map(({ path, before, after }) => (
        <p key={path} className="font-mono text-xs">
          {path}: <del className="text-muted">{before ?? 'none'}</del> →{' '}
          <ins className="no-underline">{after ?? 'none'}</ins>
        </p>
      ))}
    </li>
  );
}
