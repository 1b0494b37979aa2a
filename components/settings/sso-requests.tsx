import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { GroupList } from '@/components/access/group-list';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Fact, Facts } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox } from '@/components/ui/field';
import { Time } from '@/components/ui/time';
import type { Person } from './person-dialog';

type Request = Outputs['access']['ssoRequests']['items'][number];

export function SsoRequests({ people, pollMs }: { people: Person[]; pollMs: number }): ReactNode {
  const requests =
    useQuery(trpc.access.ssoRequests.queryOptions(undefined, { refetchInterval: pollMs })).data?.items ?? [];
  const dismiss = useMutation(trpc.access.dismissSsoRequest.mutationOptions());
  const [openId, setOpenId] = useState<string>();
  return requests.map((request) => {
    const person = people.find(({ id }) => id === request.personId);
    if (!person) return null;
    const actions = (
      <div className="flex gap-1">
        <Button size="sm" onClick={() => setOpenId(request.id)}>
          Review
        </Button>
        <Button size="sm" variant="ghost" onClick={() => dismiss.mutate({ id: request.id })}>
          Dismiss
        </Button>
      </div>
    );
    return (
      <Callout key={request.id} tone="warn" action={actions}>
        {request.name} came through single sign-on with the address of an existing account, {person.email}.
        {openId === request.id && (
          <Approve request={request} person={person} onClose={() => setOpenId(undefined)} />
        )}
      </Callout>
    );
  });
}

function Approve({
  request,
  person,
  onClose,
}: {
  request: Request;
  person: Person;
  onClose: () => void;
}): ReactNode {
  const approve = useMutation(
    trpc.access.approveSsoRequest.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title={`Connect the account of ${person.name}?`}
      description="This identity gets the account with its history and keys, and any password stops working. Ask its owner first whether this was them."
      submitLabel="Connect"
      mutation={approve}
      onClose={onClose}
      onSubmit={(form) => approve.mutate({ id: request.id, followsGroups: form.has('follows') })}
    >
      <Facts>
        <Fact label="Name">{request.name}</Fact>
        <Fact label="Subject">{request.subject}</Fact>
        <Fact label="Address">
          {person.email},{' '}
          {request.verified ? 'proved to the provider' : 'which the provider does not say is proved'}
        </Fact>
        <Fact label="Signed in">
          <Time at={request.at} />
        </Fact>
      </Facts>
      <GroupList groups={request.groups} />
      <Checkbox
        name="follows"
        defaultChecked
        label="Roles and teams come from their groups"
        hint="Untick it to keep those that the account has."
      />
    </FormDialog>
  );
}
