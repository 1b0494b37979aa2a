export { Models as default } from '@/components/models/models';

export const metadata = { title: 'Models' };
