import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Dialog } from '@/components/ui/dialog';
import { FAULTS } from '@/server/domain/review';
import type { Reveal } from './types';

function titleOf({ fault, correct }: Reveal): string {
  if (!fault) return correct === false ? 'It was sound, and was challenged' : 'It was sound';
  const verdict = correct === null ? 'It had a fault' : correct ? 'Fault caught' : 'Fault missed';
  return `${verdict}: ${FAULTS[fault].toLowerCase()}`;
}

export function SeedVerdict({ reveal }: { reveal: Reveal }): ReactNode {
  return (
    <Callout
      tone={reveal.correct === null ? 'neutral' : reveal.correct ? 'ok' : 'warn'}
      title={titleOf(reveal)}
    >
      <p className="written">{reveal.explanation}</p>
      {reveal.correct === null && <p className="text-muted">This one is not scored.</p>}
    </Callout>
  );
}

/** The next item is claimed only once this is closed, so that reading it is not counted as review time. */
export function SeedRevealDialog({ reveal, onClose }: { reveal: Reveal; onClose: () => void }): ReactNode {
  return (
    <Dialog
      title="That was a seeded check"
      description="It was planted, and its right answer is known. Nothing was executed and nobody was contacted."
      onClose={onClose}
    >
      <SeedVerdict reveal={reveal} />
      <div className="flex justify-end pt-4">
        <Button variant="primary" shortcut="enter" onClick={onClose}>
          Next item
        </Button>
      </div>
    </Dialog>
  );
}
