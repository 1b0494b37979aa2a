export { Operations as default } from '@/components/operations/operations';

export const metadata = { title: 'Operations' };
