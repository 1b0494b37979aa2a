export { ToolPage as default } from '@/components/tools/page/tool-page';

export const metadata = { title: 'Tool' };
