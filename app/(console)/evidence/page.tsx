export { Search as default } from '@/components/evidence/search/search';

export const metadata = { title: 'Evidence' };
