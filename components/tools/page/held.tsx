import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Differences } from '@/components/ui/differences';
import { Checkbox } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import { countOf } from '@/components/ui/format';
import type { Tool } from '../types';
import { ToolTermsFields, draftOf, termsFrom } from './terms-fields';

/** Key it by the held digest, so that a newer change starts the form again. */
export function Held({
  tool,
  held,
  digest,
}: {
  tool: Tool;
  held: NonNullable<Tool['held']>;
  digest: string;
}): ReactNode {
  const { id, version, holders, status, mayManage } = tool;
  const [draft, setDraft] = useState(() => draftOf(tool));
  const accept = useMutation(trpc.tools.accept.mutationOptions({ meta: { inlineError: true } }));
  const decline = useMutation(trpc.tools.decline.mutationOptions({ meta: { inlineError: true } }));
  const decision = (
    <Form
      error={accept.error ?? decline.error}
      onSubmit={(form) =>
        accept.mutate({ id, digest, migrate: form.has('migrate'), ...termsFrom(form, draft) })
      }
    >
      <details open={version === null}>
        <summary className="cursor-pointer font-medium">
          {version === null ? 'Its terms' : 'Check its terms'}
        </summary>
        <div className="mt-3 grid gap-4">
          <ToolTermsFields tool={tool} definition={held.definition} draft={draft} onChange={setDraft} />
        </div>
      </details>
      {holders.length > 0 && (
        <Checkbox
          name="migrate"
          label={`Also migrate its ${countOf(holders.length, 'holder')}`}
          hint="Otherwise their calls stay refused until each is migrated."
        />
      )}
      <div className="order-last flex justify-end gap-2">
        {status !== 'declined' && (
          <Button busy={decline.isPending} onClick={() => decline.mutate({ id, digest })}>
            Decline
          </Button>
        )}
        <Button type="submit" variant="primary" busy={accept.isPending} disabledReason={held.problem}>
          Accept as version {(version ?? 0) + 1}
        </Button>
      </div>
    </Form>
  );
  return (
    <Card
      title={version === null ? 'This tool is new' : 'Its server has changed this tool'}
      description={
        version === null
          ? 'Nobody can call it until an owner accepts it. Its description goes to agents’ models as it is, so read it.'
          : 'Calls are refused until an owner accepts the change and the caller is migrated.'
      }
    >
      <div className="grid grid-cols-1 gap-4">
        {version !== null && (
          <Differences changes={held.changes} labels={[`Version ${version}`, 'Offered now']} />
        )}
        {held.problem && <Callout tone="danger">{held.problem}</Callout>}
        {mayManage ? decision : <p className="text-muted">It waits for {tool.ownerName}.</p>}
      </div>
    </Card>
  );
}
