export { RestorePage as default } from '@/components/restore/restore-page';

export const metadata = { title: 'Backup and restore' };
