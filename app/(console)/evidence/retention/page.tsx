export { RetentionPage as default } from '@/components/evidence/records/retention';

export const metadata = { title: 'Retention' };
