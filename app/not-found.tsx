import type { ReactNode } from 'react';
import { Doorway } from '@/components/access/doorway';
import { ButtonLink } from '@/components/ui/button';

export default function NotFound(): ReactNode {
  return (
    <Doorway title="There is no such page" description="The address may be mistyped or out of date.">
      <ButtonLink href="/" variant="primary" size="lg">
        Open Signalbox
      </ButtonLink>
    </Doorway>
  );
}
