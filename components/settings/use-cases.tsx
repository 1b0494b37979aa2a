'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, Plus, Upload } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { TierBadge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { formatDuration } from '@/components/ui/format';
import { Money } from '@/components/ui/money';
import { saveFile } from '@/components/ui/save-file';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { useCaseSchema } from '@/server/domain/use-case';
import { PRIORITIES, UseCaseDialog } from './use-case-dialog';
import { MAX_YAML_BYTES, fromYaml, toYaml, type KeyedUseCase } from './use-case-yaml';

export function UseCases(): ReactNode {
  const useCases = useQuery(trpc.policy.useCases.queryOptions());
  const [draft, setDraft] = useState<KeyedUseCase | null>(null);
  const picker = useRef<HTMLInputElement>(null);
  // An import fills the form, so that nothing is saved unseen.
  const importing = useMutation({
    async mutationFn(file: File) {
      if (file.size > MAX_YAML_BYTES) throw new Error(`${file.name} is over the limit of 100 kB.`);
      return fromYaml(await file.text());
    },
    onSuccess: setDraft,
  });
  return (
    <Card
      flush
      title="Use cases"
      description="The limits of one kind of work. Runs under way keep the version that they started with."
      actions={
        <>
          <input
            ref={picker}
            hidden
            type="file"
            accept=".yaml,.yml,.json"
            onChange={({ target }) => {
              if (target.files?.[0]) importing.mutate(target.files[0]);
              target.value = '';
            }}
          />
          <Button icon={<Upload />} onClick={() => picker.current?.click()}>
            Import YAML
          </Button>
          <Button
            variant="primary"
            icon={<Plus />}
            onClick={() => setDraft({ ...useCaseSchema.parse({ name: 'New' }), key: '', name: '' })}
          >
            New use case
          </Button>
        </>
      }
    >
      <Loaded query={useCases}>
        {({ items }) => (
          <Table
            label="Use cases"
            rows={items}
            rowKey={({ key }) => key}
            columns={[
              {
                header: 'Name',
                cell: ({ name, key, version }) => (
                  <>
                    <p className="font-medium wrap-anywhere">{name}</p>
                    <p className="text-xs text-muted">
                      {key} · {version === 0 ? 'built in' : `version ${version}`}
                    </p>
                  </>
                ),
              },
              {
                header: 'Prefers',
                className: 'max-md:hidden',
                cell: ({ priorityMode }) => PRIORITIES[priorityMode],
              },
              { header: 'Up to', cell: ({ limits }) => <TierBadge tier={limits.tierCeiling} /> },
              {
                header: 'Budget',
                numeric: true,
                cell: ({ limits }) => <Money micros={limits.costLimitMicros} />,
              },
              {
                header: 'Deadline',
                numeric: true,
                className: 'max-md:hidden',
                cell: ({ limits }) => formatDuration(limits.deadlineMs),
              },
              {
                header: 'Actions',
                hideHeader: true,
                cell: (useCase) => (
                  <div className="flex justify-end gap-1">
                    <Button
                      variant="ghost"
                      size="sm"
                      icon={<Download />}
                      aria-label={`Export ${useCase.name} as YAML`}
                      onClick={() => saveFile(`${useCase.key}.yaml`, toYaml(useCase), 'application/yaml')}
                    />
                    <Button size="sm" aria-label={`Edit ${useCase.name}`} onClick={() => setDraft(useCase)}>
                      Edit
                    </Button>
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {draft && (
        <UseCaseDialog
          draft={draft}
          takenKeys={useCases.data?.items.map(({ key }) => key) ?? []}
          onClose={() => setDraft(null)}
        />
      )}
    </Card>
  );
}
