export { Teams as default } from '@/components/settings/teams';

export const metadata = { title: 'Teams' };
