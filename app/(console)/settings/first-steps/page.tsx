export { FirstSteps as default } from '@/components/first-steps/first-steps';

export const metadata = { title: 'First steps' };
