export { RollbackPage as default } from '@/components/releases/rollback-page';

export const metadata = { title: 'Rollback' };
