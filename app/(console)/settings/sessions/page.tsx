export { Sessions as default } from '@/components/settings/sessions';

export const metadata = { title: 'Sessions' };
