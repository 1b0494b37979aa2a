import { headers } from 'next/headers';
import { cache } from 'react';
import { consoleHandle, type Viewer } from '@/server/domain/console-handle';

/** For server components. Client components call `useViewer`. */
export const currentViewer = cache(async (): Promise<Viewer | null> => {
  const cookie = (await headers()).get('cookie');
  return consoleHandle().viewer(cookie ?? undefined);
});
