export { Webhooks as default } from '@/components/webhooks/webhooks';

export const metadata = { title: 'Webhooks' };
