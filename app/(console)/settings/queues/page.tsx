export { Queues as default } from '@/components/review-settings/queues';

export const metadata = { title: 'Queues' };
