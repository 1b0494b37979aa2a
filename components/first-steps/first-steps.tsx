'use client';

import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import { StepList } from './step-list';
import { ESSENTIAL, OPTIONAL } from './steps';
import { useFirstSteps } from './use-first-steps';

export function FirstSteps(): ReactNode {
  const query = useFirstSteps();
  return (
    <Loaded query={query}>
      {(progress) => (
        <div className="grid max-w-3xl grid-cols-1 gap-5">
          <Card flush title="First steps" description="Each is ticked once it is done, here or over the API.">
            <StepList steps={ESSENTIAL} progress={progress} />
          </Card>
          <Card flush title="When you need them" description="Signalbox works without these.">
            <StepList steps={OPTIONAL} progress={progress} />
          </Card>
          <Callout title="Keep a backup">
            Without the key file, no content in the database can be read. Run{' '}
            <code>signalbox backup FILE</code> where the server runs, to save both.
          </Callout>
        </div>
      )}
    </Loaded>
  );
}
