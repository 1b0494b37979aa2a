export { Ask as default } from '@/components/ask/ask';

export const metadata = { title: 'Ask' };
