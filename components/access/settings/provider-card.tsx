import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card, Fact, Facts } from '@/components/ui/card';
import { Copyable } from '@/components/ui/copy-button';
import { Loaded } from '@/components/ui/states';

export type SsoStatus = Outputs['access']['provider'];

function Address({ label, url }: { label: string; url: string }): ReactNode {
  return (
    <Fact label={label}>
      <Copyable text={url} label={`Copy the ${label.toLowerCase()}`} />
    </Fact>
  );
}

export function ProviderCard({
  status: { provider, callbackUrl, logoutUrl },
}: {
  status: SsoStatus;
}): ReactNode {
  const problems = useQuery(trpc.access.problems.queryOptions(undefined, { refetchOnWindowFocus: false }));
  return (
    <Card
      title="Identity provider"
      description="Any OpenID Connect provider. It is set in the server’s environment."
      actions={
        provider && (
          <Button busy={problems.isFetching} onClick={() => void problems.refetch()}>
            Check again
          </Button>
        )
      }
    >
      <div className="grid grid-cols-1 gap-4">
        {!provider && (
          <Callout title="Single sign-on is not set up">
            Register a web application at your provider with the redirect address below. Then set{' '}
            <code className="text-xs">SIGNALBOX_OIDC_ISSUER</code>,{' '}
            <code className="text-xs">SIGNALBOX_OIDC_CLIENT_ID</code> and{' '}
            <code className="text-xs">SIGNALBOX_OIDC_CLIENT_SECRET</code>, and restart. You can prepare the
            mapping now.
          </Callout>
        )}
        <Facts>
          {provider && (
            <>
              <Fact label="Issuer">{provider.issuer}</Fact>
              <Fact label="Client">{provider.clientId}</Fact>
              <Fact label="Scopes">{provider.scopes}</Fact>
              <Fact label="Groups claim">{provider.groupsClaim}</Fact>
            </>
          )}
          <Address label="Redirect address" url={callbackUrl} />
          <Address label="Back-channel logout address" url={logoutUrl} />
        </Facts>
        <Loaded query={problems}>
          {({ items }) =>
            items.length > 0
              ? items.map((problem) => (
                  <Callout key={problem} tone="warn">
                    {problem}
                  </Callout>
                ))
              : provider && (
                  <Callout tone="ok">The provider answers, and has not refused this client.</Callout>
                )
          }
        </Loaded>
      </div>
    </Card>
  );
}
