'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Loaded } from '@/components/ui/states';
import { PolicyForm } from './policy-form';
import { ProviderCard } from './provider-card';

export function SignInSettings(): ReactNode {
  const status = useQuery(trpc.access.provider.queryOptions());
  // A change by someone else must not replace what is being typed. Saving finds it out, by the version.
  const policy = useQuery(trpc.access.policy.queryOptions(undefined, { refetchOnWindowFocus: false }));
  return (
    <Loaded query={status}>
      {(sso) => (
        <div className="grid max-w-4xl grid-cols-1 gap-5">
          <ProviderCard status={sso} />
          <Loaded query={policy}>
            {(saved) => <PolicyForm key={saved.version} saved={saved} status={sso} />}
          </Loaded>
        </div>
      )}
    </Loaded>
  );
}
