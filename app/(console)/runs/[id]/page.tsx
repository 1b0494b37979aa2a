export { RunPage as default } from '@/components/run/run-page';

export const metadata = { title: 'Run' };
