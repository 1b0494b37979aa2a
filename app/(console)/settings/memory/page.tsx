export { Memory as default } from '@/components/memory/memory';

export const metadata = { title: 'Memory' };
