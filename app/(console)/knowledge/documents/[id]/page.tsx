export { DocumentPage as default } from '@/components/knowledge/document-page';

export const metadata = { title: 'Document' };
