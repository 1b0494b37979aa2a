export { Activity as default } from '@/components/evidence/records/activity';

export const metadata = { title: 'Activity' };
