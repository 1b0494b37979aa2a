export { Verify as default } from '@/components/evidence/verify/verify';

export const metadata = { title: 'Verify a bundle' };
