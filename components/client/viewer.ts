import { createContext, use } from 'react';
import type { Viewer } from '@/server/domain/console-handle';
import { can, type Permission } from '@/server/domain/roles';

export const ViewerContext = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error('useViewer is for pages inside the shell.');
  return viewer;
}

/** Decides what to show. The server decides what is allowed. */
export function useCan(permission: Permission): boolean {
  return can(useViewer(), permission);
}
