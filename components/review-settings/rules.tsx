'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Select } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import { Loaded } from '@/components/ui/states';
import { toast } from '@/components/ui/toast';
import { useUrlState } from '@/components/ui/use-url-state';
import { ExportYaml, ImportYaml } from '@/components/ui/yaml-buttons';
import { reviewRulesSchema, type ReviewRules } from '@/server/domain/review-rules';
import { FormFoot } from './long-form';
import { RuleFields } from './rule-fields';
import { TrialDialog } from './trial';

type Saved = Outputs['queues']['rules']['items'][number];

export function Rules(): ReactNode {
  const query = useQuery(trpc.queues.rules.queryOptions());
  const [asked, ask] = useUrlState('useCase');
  // Kept by use case, so that a look at another one's rules loses nothing.
  const [drafts, setDrafts] = useState<ReadonlyMap<string, ReviewRules | null>>(new Map());
  return (
    <Loaded query={query}>
      {({ items }) => {
        const saved = items.find(({ useCaseKey }) => useCaseKey === asked) ?? items[0];
        return (
          saved && (
            <RulesForm
              key={saved.useCaseKey}
              saved={saved}
              draft={drafts.get(saved.useCaseKey) ?? null}
              onDraft={(rules) => setDrafts(new Map(drafts).set(saved.useCaseKey, rules))}
              chooser={
                <Select
                  aria-label="Use case"
                  className="max-w-56"
                  value={saved.useCaseKey}
                  onChange={ask}
                  options={items.map(({ useCaseKey, useCaseName }) => ({
                    value: useCaseKey,
                    label: useCaseName,
                  }))}
                />
              }
            />
          )
        );
      }}
    </Loaded>
  );
}

interface Props {
  saved: Saved;
  draft: ReviewRules | null;
  onDraft: (rules: ReviewRules | null) => void;
  chooser: ReactNode;
}

function RulesForm({ saved, draft, onDraft, chooser }: Props): ReactNode {
  const { useCaseKey, useCaseName, version } = saved;
  const rules = draft ?? saved.rules;
  const mayEdit = useCan('policy.manage');
  /** Counts the times that the fields were replaced from outside. */
  const [filling, setFilling] = useState(0);
  const trial = useMutation(trpc.queues.tryRules.mutationOptions({ meta: { inlineError: true } }));
  const save = useMutation(
    trpc.queues.saveRules.mutationOptions({
      meta: { inlineError: true },
      onSuccess(result) {
        trial.reset();
        toast(`Saved as version ${result.version}. New runs follow these rules.`);
      },
    }),
  );
  function replace(next: ReviewRules | null): void {
    onDraft(next);
    setFilling(filling + 1);
    trial.reset();
  }
  const changed =
    draft !== null &&
    JSON.stringify(reviewRulesSchema.safeParse(draft).data) !==
      JSON.stringify(reviewRulesSchema.parse(saved.rules));
  return (
    <Card
      flush
      title={`Review rules of ${useCaseName}`}
      description={`${version === 0 ? 'Built in' : `Version ${version}`}. Tier 3 actions wait for a person, tier 2 when they are unsure, and tier 1 not at all.`}
      actions={
        <>
          {chooser}
          {mayEdit && <ImportYaml schema={reviewRulesSchema} onImport={replace} />}
          <ExportYaml fileName={`review-rules-${useCaseKey}`} content={rules}>
            Export YAML
          </ExportYaml>
        </>
      }
    >
      <Form className="gap-y-0" onSubmit={() => trial.mutate({ useCaseKey, rules })}>
        <fieldset disabled={!mayEdit} className="min-w-0">
          <RuleFields
            key={`${version} ${filling}`}
            rules={rules}
            onChange={(changes) => onDraft({ ...rules, ...changes })}
          />
        </fieldset>
        <FormFoot error={trial.error}>
          <Button
            type="submit"
            variant="primary"
            icon={<FlaskConical />}
            busy={trial.isPending}
            disabledReason={
              !mayEdit && 'Only an admin changes rules, because they can clear a tier 3 action.'
            }
          >
            Try against past runs
          </Button>
          {changed && <Button onClick={() => replace(null)}>Discard changes</Button>}
          <p className="text-xs text-muted">
            {!mayEdit
              ? 'Only an admin can change these rules.'
              : changed && 'Not saved yet. You save after seeing what would change.'}
          </p>
        </FormFoot>
      </Form>
      {trial.data && (
        <TrialDialog
          trial={trial.data}
          save={save}
          unchanged={!changed}
          onSave={() => save.mutate({ useCaseKey, rules })}
          onClose={() => {
            trial.reset();
            save.reset();
          }}
        />
      )}
    </Card>
  );
}
