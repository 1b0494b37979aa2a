export { Templates as default } from '@/components/plan-cache/templates';

export const metadata = { title: 'Plan cache' };
