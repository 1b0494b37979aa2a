export { Keys as default } from '@/components/settings/keys';

export const metadata = { title: 'API keys' };
