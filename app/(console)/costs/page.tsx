export { Costs as default } from '@/components/costs/costs';

export const metadata = { title: 'Costs' };
