export { Account as default } from '@/components/settings/account';

export const metadata = { title: 'Account' };
