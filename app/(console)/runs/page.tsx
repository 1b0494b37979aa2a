export { Runs as default } from '@/components/runs/runs';

export const metadata = { title: 'Runs' };
