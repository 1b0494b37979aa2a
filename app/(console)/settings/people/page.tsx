export { People as default } from '@/components/settings/people';

export const metadata = { title: 'People' };
