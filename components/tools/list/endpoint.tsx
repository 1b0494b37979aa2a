import type { ReactNode } from 'react';
import { Card, Fact, Facts } from '@/components/ui/card';
import { Copyable } from '@/components/ui/copy-button';
import { Link } from '@/components/ui/link';
import { MCP_PATH } from '@/server/domain/tool';

export function Endpoint(): ReactNode {
  const url = window.location.origin + MCP_PATH;
  return (
    <Card
      title="The MCP endpoint"
      description="Any MCP client can use it, with a bearer token. It lists only what that token is entitled to."
    >
      <Facts>
        <Fact label="Address">
          <Copyable text={url} label="Copy the address" />
        </Fact>
        <Fact label="An agent in a run">
          Sends the token that comes with its step. The run’s limits apply.
        </Fact>
        <Fact label="An agent outside a run">Sends a key from the Access tab of its page.</Fact>
        <Fact label="A script or a desktop client">
          Sends an{' '}
          <Link href="/settings/keys" className="link">
            API key
          </Link>
          , and has its team’s entitlements.
        </Fact>
      </Facts>
    </Card>
  );
}
