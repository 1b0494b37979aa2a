export { Integrity as default } from '@/components/evidence/records/integrity';

export const metadata = { title: 'Integrity' };
