import { redirect } from 'next/navigation';
import { currentViewer } from '@/components/access/current-viewer';
import { landingOf } from '@/components/shell/navigation';

export default async function Home(): Promise<null> {
  const viewer = await currentViewer();
  if (viewer) redirect(landingOf(viewer.roles));
  return null;
}
