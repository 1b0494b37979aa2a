export { SignInSettings as default } from '@/components/access/settings/sign-in-settings';

export const metadata = { title: 'Sign-in' };
