export { Oversight as default } from '@/components/oversight/oversight';

export const metadata = { title: 'Oversight' };
