export { Knowledge as default } from '@/components/knowledge/knowledge';

export const metadata = { title: 'Knowledge' };
