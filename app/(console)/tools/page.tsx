export { ToolsPage as default } from '@/components/tools/list/tools-page';

export const metadata = { title: 'Tools' };
