export { Releases as default } from '@/components/releases/releases';

export const metadata = { title: 'Releases' };
