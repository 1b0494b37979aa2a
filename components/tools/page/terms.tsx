import { useMutation } from '@tanstack/react-query';
import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { TIERS, TierBadge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card, Fact, Facts } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { formatDuration } from '@/components/ui/format';
import { Money } from '@/components/ui/money';
import type { Terms } from '@/server/domain/tool';
import type { Tool } from '../types';
import { ToolTermsFields, draftOf, termsFrom } from './terms-fields';

function TermsDialog({ tool, onClose }: { tool: Tool; onClose: () => void }): ReactNode {
  const { id, ownerId, ownerName, owners } = tool;
  const [draft, setDraft] = useState(() => draftOf(tool));
  const change = useMutation(
    trpc.tools.change.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  const people = new Map([
    [ownerId, ownerName],
    ...owners.map((owner): [string, string] => [owner.id, owner.name]),
  ]);
  return (
    <FormDialog
      wide
      title={`Terms of “${tool.title}”`}
      description="They apply at once, to every version."
      submitLabel="Save"
      mutation={change}
      onClose={onClose}
      onSubmit={(form) => change.mutate({ id, ownerId: textOf(form, 'ownerId'), ...termsFrom(form, draft) })}
    >
      <ToolTermsFields tool={tool} definition={tool.definition} draft={draft} onChange={setDraft} />
      <Field label="Owner" hint="Told when its server changes it.">
        <Select
          name="ownerId"
          defaultValue={ownerId}
          options={[...people].map(([value, label]) => ({ value, label }))}
        />
      </Field>
    </FormDialog>
  );
}

const orElse = (text: string, fallback: string): ReactNode =>
  text ? <span className="written">{text}</span> : <span className="text-muted">{fallback}</span>;

export function TermsCard({ tool, terms }: { tool: Tool; terms: Terms }): ReactNode {
  const [editing, setEditing] = useState(false);
  const { riskTier, preconditions } = terms;
  return (
    <Card
      title="Terms"
      actions={
        tool.mayManage && (
          <Button size="sm" icon={<Pencil />} onClick={() => setEditing(true)}>
            Edit terms
          </Button>
        )
      }
    >
      <Facts>
        <Fact label="Risk tier">
          <TierBadge tier={riskTier} /> {TIERS[riskTier].meaning}
        </Fact>
        <Fact label="Safe to retry">
          {terms.idempotent ? 'Yes' : 'No. When its answer is lost, a person finds out what happened.'}
        </Fact>
        <Fact label="Data domains">{orElse(terms.dataDomains.join(', '), 'None named')}</Fact>
        <Fact label="Side effects">
          {orElse(terms.sideEffects, riskTier === 1 ? 'None' : 'Not described')}
        </Fact>
        <Fact label="Reconciliation">
          {orElse(
            terms.reconciliation,
            riskTier === 1 ? 'Not needed' : 'None on record, so nobody can be entitled',
          )}
        </Fact>
        <Fact label="Preconditions">
          {preconditions.length === 0 && orElse('', 'None')}
          {preconditions.map(({ name, when }, index) => (
            <p key={index} className="wrap-anywhere">
              {name} <code className="text-xs text-muted">{when}</code>
            </p>
          ))}
        </Fact>
        <Fact label="Price a call">
          <Money usd={terms.costUsd} />
        </Fact>
        <Fact label="Time-out">{formatDuration(terms.timeoutMs)}</Fact>
        <Fact label="In plans">
          {terms.discoverable
            ? 'Planners may choose it for an entitled team'
            : 'Only where a workflow names it'}
        </Fact>
      </Facts>
      {editing && <TermsDialog tool={tool} onClose={() => setEditing(false)} />}
    </Card>
  );
}
