export { RegistrationSettings as default } from '@/components/agent/trust/registration-settings';

export const metadata = { title: 'Agent registration' };
