'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, Upload } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { readText } from '@/components/ui/read-settings';
import { saveFile } from '@/components/ui/save-file';
import { Loaded } from '@/components/ui/states';
import { CONFIG_SCHEMA_PATH, MAX_CONFIG_BYTES } from '@/server/domain/config-terms';
import { ReviewChanges, type ConfigText } from './review-changes';

export function Configuration(): ReactNode {
  // No copy is kept from an earlier visit: any other page may have changed it.
  const exported = useQuery(
    trpc.config.export.queryOptions(undefined, { gcTime: 0, meta: { live: ['policy'] } }),
  );
  const yaml = exported.data?.yaml;
  const picker = useRef<HTMLInputElement>(null);
  const [files, setFiles] = useState<ConfigText[] | null>(null);
  const opening = useMutation({
    mutationFn: (picked: File[]) =>
      Promise.all(
        picked.map(async (file) => ({ name: file.name, text: await readText(file, MAX_CONFIG_BYTES) })),
      ),
    onSuccess: setFiles,
  });
  return (
    <Card
      flush
      title="Configuration as code"
      description={
        <>
          Use cases, queues, review rules, routes, entitlements, workflows, budgets, pins, thresholds, owners
          and alert rules, with no secrets and a{' '}
          <a href={CONFIG_SCHEMA_PATH} target="_blank" rel="noreferrer" className="link underline">
            published schema
          </a>
          . An import shows its changes first. <code>signalbox config</code> does the same from a terminal.
        </>
      }
      actions={
        <>
          <input
            ref={picker}
            hidden
            multiple
            type="file"
            accept=".yaml,.yml,.json"
            onChange={({ target }) => {
              if (target.files?.length) opening.mutate([...target.files]);
              target.value = '';
            }}
          />
          {yaml && <CopyButton text={yaml} label="Copy the YAML" />}
          {yaml && (
            <Button icon={<Download />} onClick={() => saveFile('signalbox.yaml', yaml, 'application/yaml')}>
              Export YAML
            </Button>
          )}
          <Button variant="primary" icon={<Upload />} onClick={() => picker.current?.click()}>
            Import YAML
          </Button>
        </>
      }
    >
      <Loaded query={exported}>
        {(config) => (
          <pre
            role="region"
            aria-label="The configuration as YAML"
            tabIndex={0}
            className="max-h-[65vh] overflow-auto bg-subtle p-4 text-xs -outline-offset-2"
          >
            {config.yaml}
          </pre>
        )}
      </Loaded>
      {files && <ReviewChanges files={files} onClose={() => setFiles(null)} />}
    </Card>
  );
}
