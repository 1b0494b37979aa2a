export { Rules as default } from '@/components/review-settings/rules';

export const metadata = { title: 'Review rules' };
