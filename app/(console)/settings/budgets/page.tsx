export { Budgets as default } from '@/components/budgets/budgets';

export const metadata = { title: 'Budgets' };
