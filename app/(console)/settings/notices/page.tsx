export { NoticeSettings as default } from '@/components/notices/settings';

export const metadata = { title: 'Notices' };
