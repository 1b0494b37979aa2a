import { useMutation, useQuery } from '@tanstack/react-query';
import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card, Fact, Facts } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Textarea } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Loaded } from '@/components/ui/states';

type Terms = Outputs['agents']['identity'];

function IdentityDialog({ terms, onClose }: { terms: Terms; onClose: () => void }): ReactNode {
  const save = useMutation(
    trpc.agents.setIdentity.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title="Edit identity tokens"
      submitLabel="Save"
      mutation={save}
      onClose={onClose}
      onSubmit={(form) =>
        save.mutate({
          id: terms.id,
          identityToken: form.has('identityToken'),
          tokenAudiences: [
            ...new Set(
              textOf(form, 'audiences')
                .split('\n')
                .map((line) => line.trim()),
            ),
          ].filter(Boolean),
        })
      }
    >
      <Checkbox
        name="identityToken"
        label="Send a token with each call"
        hint="It names the requester and their attributes, and lasts as long as the call may."
        defaultChecked={terms.identityToken}
      />
      <Field
        optional
        label="Audiences"
        hint="One a line. During a call, the agent can exchange its token for one that acts as the requester at these services."
      >
        <Textarea
          name="audiences"
          spellCheck={false}
          placeholder="https://orders.example.com"
          defaultValue={terms.tokenAudiences.join('\n')}
        />
      </Field>
    </FormDialog>
  );
}

export function IdentityTokens({ agentId }: { agentId: string }): ReactNode {
  const identity = useQuery(trpc.agents.identity.queryOptions({ id: agentId }));
  const mayEdit = useCan('access.manage');
  const [editing, setEditing] = useState(false);
  return (
    <Card
      title="Identity tokens"
      description="A short-lived, signed token that tells the agent whom a call is for."
      actions={
        <Button
          icon={<Pencil />}
          disabledReason={!mayEdit && 'Only an admin can let an agent act as its requesters.'}
          onClick={() => setEditing(true)}
        >
          Edit identity tokens
        </Button>
      }
    >
      <Loaded query={identity}>
        {(terms) => (
          <>
            <Facts>
              <Fact label="Sent with each call">{terms.identityToken ? 'Yes' : 'No'}</Fact>
              {terms.identityToken && (
                <>
                  <Fact label="Exchangeable for">
                    {terms.tokenAudiences.join(', ') || 'No other service'}
                  </Fact>
                  <Fact label="Verified against">
                    <a href="/.well-known/jwks.json" className="link">
                      /.well-known/jwks.json
                    </a>
                  </Fact>
                </>
              )}
            </Facts>
            {editing && <IdentityDialog terms={terms} onClose={() => setEditing(false)} />}
          </>
        )}
      </Loaded>
    </Card>
  );
}
