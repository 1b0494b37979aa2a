export { RegisterAgent as default } from '@/components/agent/register/register-agent';

export const metadata = { title: 'Register an agent' };
