export { ChoosePassword as default } from '@/components/access/choose-password';

export const metadata = { title: 'Choose a password' };
