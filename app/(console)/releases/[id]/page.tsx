export { ReleasePage as default } from '@/components/releases/release-page';

export const metadata = { title: 'Release' };
