export { Configuration as default } from '@/components/configuration/configuration';

export const metadata = { title: 'Configuration as code' };
