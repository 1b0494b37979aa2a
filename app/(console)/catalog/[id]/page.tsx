export { AgentPage as default } from '@/components/agent/page/agent-page';

export const metadata = { title: 'Agent' };
