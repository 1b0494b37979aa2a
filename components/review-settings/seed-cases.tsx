import { useMutation, useQuery } from '@tanstack/react-query';
import { ChevronLeft, Plus, Sprout } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { formatPercent } from '@/components/ui/format';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { ExportYaml, ImportYaml } from '@/components/ui/yaml-buttons';
import { FAULTS } from '@/server/domain/review';
import type { KeyedQueue } from './queue-form';
import { SeedCaseDialog } from './seed-case-dialog';
import { BLANK_CASE, caseFileSchema, type CaseFile } from './seed-case-file';

type SeedCase = Outputs['queues']['seedCases']['items'][number];

export function SeedCases({ queue, onClose }: { queue: KeyedQueue; onClose: () => void }): ReactNode {
  const cases = useQuery(trpc.queues.seedCases.queryOptions({ queueKey: queue.key }));
  const skills = useQuery(trpc.queues.seedSkills.queryOptions({ queueKey: queue.key })).data?.items;
  const [draft, setDraft] = useState<CaseFile | null>(null);
  const [retiring, setRetiring] = useState<SeedCase | null>(null);
  const nameOf = (skillKey: string): string => skills?.find(({ key }) => key === skillKey)?.name ?? skillKey;
  return (
    <>
      <Button variant="ghost" icon={<ChevronLeft />} className="-my-3 -ml-2 w-fit pl-1" onClick={onClose}>
        All queues
      </Button>
      {queue.seedRate === 0 && (
        <Callout tone="warn">
          Seeding is off in this queue, so no case is used. Edit the queue to set a rate.
        </Callout>
      )}
      <Card
        flush
        title={`Seed cases of ${queue.name}`}
        description={`${formatPercent(queue.seedRate)} of items are seeds, drawn from these cases and from past proposals with a fault put in. Only its author can read a case.`}
        actions={
          <>
            <ImportYaml schema={caseFileSchema} onImport={setDraft} />
            <Button
              variant="primary"
              icon={<Plus />}
              disabledReason={skills?.length === 0 && 'No tier 2 or tier 3 skill is registered yet.'}
              onClick={() => setDraft(BLANK_CASE)}
            >
              Write a case
            </Button>
          </>
        }
      >
        <Loaded query={cases}>
          {({ items }) => (
            <Table
              label="Seed cases"
              rows={items}
              rowKey={({ id }) => id}
              empty={
                <EmptyState icon={<Sprout />} title="No written cases">
                  Write one for a mistake that you fear, and see whether reviewers catch it.
                </EmptyState>
              }
              columns={[
                {
                  header: 'Case',
                  className: 'min-w-44',
                  cell: ({ content, skillKey, authorName, createdAt, problem }) => (
                    <>
                      <p className="line-clamp-2 font-medium wrap-anywhere">
                        {content?.requestText ?? `A case by ${authorName}`}
                      </p>
                      <p className="text-xs text-muted">
                        {nameOf(skillKey)} · <Time at={createdAt} relative />
                      </p>
                      {problem && <p className="text-xs text-warn">{problem}</p>}
                    </>
                  ),
                },
                {
                  header: 'Fault',
                  cell: ({ fault }) => (
                    <Badge tone={fault ? 'warn' : 'ok'}>{fault ? FAULTS[fault] : 'None: sound'}</Badge>
                  ),
                },
                {
                  header: 'Decided rightly',
                  numeric: true,
                  cell: ({ decided, correct }) =>
                    decided > 0 ? (
                      `${correct} of ${decided}`
                    ) : (
                      <span className="text-muted">Not yet seen</span>
                    ),
                },
                {
                  header: 'Actions',
                  hideHeader: true,
                  cell: (seedCase) => {
                    const { content, skillKey, fault } = seedCase;
                    const file = content && { skillKey, fault, ...content };
                    return (
                      <div className="flex justify-end gap-1">
                        {file && (
                          <>
                            <ExportYaml
                              variant="ghost"
                              size="sm"
                              aria-label="Export the case as YAML"
                              fileName="seed-case"
                              content={file}
                            />
                            <Button size="sm" onClick={() => setDraft(file)}>
                              Copy
                            </Button>
                          </>
                        )}
                        <Button size="sm" onClick={() => setRetiring(seedCase)}>
                          Retire
                        </Button>
                      </div>
                    );
                  },
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      {draft && skills && (
        <SeedCaseDialog queueKey={queue.key} skills={skills} initial={draft} onClose={() => setDraft(null)} />
      )}
      {retiring && <RetireDialog id={retiring.id} onClose={() => setRetiring(null)} />}
    </>
  );
}

function RetireDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const retire = useMutation(
    trpc.queues.retireSeedCase.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      danger
      title="Retire this case?"
      description="It is not planted again. Its results so far still count."
      submitLabel="Retire case"
      mutation={retire}
      onClose={onClose}
      onSubmit={() => retire.mutate({ id })}
    />
  );
}
