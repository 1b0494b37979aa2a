import { useMutation, useQuery } from '@tanstack/react-query';
import { BadgeCheck, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Switch, Textarea } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';

function PinKey({ teamId, onClose }: { teamId: string; onClose: () => void }): ReactNode {
  const pin = useMutation(
    trpc.agents.changeTrust.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      wide
      title="Pin a public key"
      description="Get it from the agent’s makers, and not from the card that it is meant to vouch for."
      submitLabel="Pin key"
      mutation={pin}
      onClose={onClose}
      onSubmit={(form) =>
        pin.mutate({ teamId, pin: { kid: textOf(form, 'kid'), publicKey: textOf(form, 'key') } })
      }
    >
      <Field label="Key id" hint="The “kid” in the header of the card’s signature.">
        <Input name="kid" required maxLength={200} />
      </Field>
      <Field label="Public key" hint="PEM or JWK.">
        <Textarea name="key" required rows={6} spellCheck={false} className="font-mono text-xs" />
      </Field>
    </FormDialog>
  );
}

export function PinnedKeys({ teamId }: { teamId: string }): ReactNode {
  const trust = useQuery(trpc.agents.trust.queryOptions({ teamId }));
  const change = useMutation(trpc.agents.changeTrust.mutationOptions());
  const [pinning, setPinning] = useState(false);
  return (
    <Card
      flush
      title="Signed cards"
      description="A card counts as signed only when one of these keys verifies it."
      actions={
        <Button icon={<Plus />} onClick={() => setPinning(true)}>
          Pin a key
        </Button>
      }
    >
      <Loaded query={trust}>
        {({ keys, requireSignatures }) => (
          <>
            <Table
              label="Pinned keys"
              rows={keys}
              rowKey={({ kid }) => kid}
              empty={
                <EmptyState icon={<BadgeCheck />} title="No pinned keys">
                  Pin one to verify the team’s cards, and then to require it.
                </EmptyState>
              }
              columns={[
                { header: 'Key id', className: 'font-medium wrap-anywhere', cell: ({ kid }) => kid },
                {
                  header: 'Thumbprint',
                  className: 'wrap-anywhere',
                  cell: ({ thumbprint }) => <code className="text-xs">{thumbprint}</code>,
                },
                {
                  header: 'Actions',
                  hideHeader: true,
                  numeric: true,
                  cell: ({ kid }) => (
                    <Button
                      size="sm"
                      aria-label={`Unpin ${kid}`}
                      disabledReason={
                        requireSignatures && keys.length === 1 && 'Stop requiring signed cards first.'
                      }
                      onClick={() => change.mutate({ teamId, unpin: kid })}
                    >
                      Unpin
                    </Button>
                  ),
                },
              ]}
            />
            {keys.length > 0 && (
              <div className="border-t px-4 py-3">
                <Switch
                  label="Require signed cards"
                  checked={requireSignatures}
                  onChange={(on) => change.mutate({ teamId, requireSignatures: on })}
                />
                <p className="text-xs text-muted">
                  It holds for new and changed cards. Agents that are already registered stay in service.
                </p>
              </div>
            )}
          </>
        )}
      </Loaded>
      {pinning && <PinKey teamId={teamId} onClose={() => setPinning(false)} />}
    </Card>
  );
}
