export { Workflows as default } from '@/components/workflows/workflows';

export const metadata = { title: 'Workflows' };
