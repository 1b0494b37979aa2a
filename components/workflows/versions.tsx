import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { diffLines } from 'diff';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field, Select } from '@/components/ui/field';
import { formatTime } from '@/components/ui/format';
import { Loaded } from '@/components/ui/states';
import type { Stored } from './types';

const DIFF_MS = 500;

function Changes({ from, to }: { from: string; to: string }): ReactNode {
  const parts = diffLines(from, to, { stripTrailingCr: true, timeout: DIFF_MS }) ?? [
    { value: to, added: true, removed: false },
  ];
  if (parts.every(({ added, removed }) => !added && !removed))
    return <p className="text-muted">The editor holds the same text.</p>;
  return (
    <pre
      role="group"
      aria-label="Changes"
      tabIndex={0}
      className="max-h-[45dvh] overflow-auto rounded-lg border py-2 text-xs"
    >
      {parts.map(({ value, added, removed }, index) => (
        <span
          key={index}
          className={clsx(
            'block min-w-fit px-3',
            added && 'bg-ok-soft text-ok',
            removed && 'bg-danger-soft text-danger',
          )}
        >
          {value.replace(/\n$/, '').replace(/^/gm, added ? '+ ' : removed ? '- ' : '  ')}
        </span>
      ))}
    </pre>
  );
}

export function Versions(props: {
  stored: Stored;
  text: string;
  onLoad: (text: string) => void;
  onClose: () => void;
}): ReactNode {
  const { stored, text, onLoad, onClose } = props;
  const { key, versions } = stored;
  const [version, setVersion] = useState(versions[text === stored.yaml ? 1 : 0]?.version ?? stored.version);
  const earlier = useQuery(trpc.workflows.get.queryOptions({ key, version }));
  return (
    <Dialog
      wide
      title="Versions"
      description="What loading a version would change in the editor. Saving it then makes a new version."
      onClose={onClose}
    >
      <div className="grid grid-cols-1 gap-4">
        <Field label="Version">
          <Select
            value={String(version)}
            onChange={(value) => setVersion(Number(value))}
            options={versions.map((one) => ({
              value: String(one.version),
              label: `${one.version}: ${one.authorName}, ${formatTime(one.savedAt)}`,
            }))}
          />
        </Field>
        <Loaded query={earlier}>
          {({ yaml }) => (
            <>
              <Changes from={text} to={yaml} />
              <Button
                variant="primary"
                className="ml-auto"
                disabledReason={!stored.mayEdit && 'You may not change this workflow.'}
                onClick={() => {
                  onLoad(yaml);
                  onClose();
                }}
              >
                Load into the editor
              </Button>
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
