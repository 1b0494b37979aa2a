export { TemplatePage as default } from '@/components/plan-cache/template-page';

export const metadata = { title: 'Template' };
