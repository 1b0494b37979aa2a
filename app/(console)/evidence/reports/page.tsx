export { Reports as default } from '@/components/evidence/records/reports';

export const metadata = { title: 'Standing reports' };
