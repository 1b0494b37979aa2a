import type { ReactNode } from 'react';
import { Queue } from '@/components/queue/queue';

export const metadata = { title: 'Queue' };

export default function QueuePage(): ReactNode {
  return <Queue />;
}
