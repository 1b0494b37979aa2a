export { WorkflowPage as default } from '@/components/workflows/workflow-page';

export const metadata = { title: 'Workflow' };
