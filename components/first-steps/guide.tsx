import { useState, type ReactNode } from 'react';
import { useCan } from '@/components/client/viewer';
import { useIsDemo } from '@/components/demo/client';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { toast } from '@/components/ui/toast';
import { StepList } from './step-list';
import { ESSENTIAL } from './steps';
import { useFirstSteps } from './use-first-steps';

const HIDDEN_KEY = 'signalbox-first-steps-hidden';

/** Leads an admin through what is left to set up. Its children are what there is to ask for. */
export function FirstStepsGuide({ children }: { children: ReactNode }): ReactNode {
  const [isAdmin, isDemo] = [useCan('access.manage'), useIsDemo()];
  const [hidden, setHidden] = useState(
    () => typeof window !== 'undefined' && localStorage.getItem(HIDDEN_KEY) !== null,
  );
  const enabled = isAdmin && !isDemo && !hidden;
  const { data: progress, isPending } = useFirstSteps(enabled);
  if (enabled && isPending) return null;
  const doneCount = ESSENTIAL.filter(({ key }) => progress?.done[key]).length;
  if (!enabled || !progress || doneCount === ESSENTIAL.length) return children;

  function hide(): void {
    localStorage.setItem(HIDDEN_KEY, '1');
    setHidden(true);
    toast('The first steps are still under Settings.');
  }
  return (
    <>
      {progress.done.agent && children}
      <Card
        flush
        title="First steps"
        description={`${doneCount} of ${ESSENTIAL.length} done`}
        actions={
          <>
            <ButtonLink variant="ghost" size="sm" href="/settings/first-steps">
              All steps
            </ButtonLink>
            <Button variant="ghost" size="sm" onClick={hide}>
              Hide
            </Button>
          </>
        }
      >
        <StepList steps={ESSENTIAL} progress={progress} />
      </Card>
    </>
  );
}
