export { Evidence as default } from '@/components/evidence/evidence';

export const metadata = { title: 'Evidence' };
