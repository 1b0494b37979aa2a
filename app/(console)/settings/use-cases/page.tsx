export { UseCases as default } from '@/components/settings/use-cases';

export const metadata = { title: 'Use cases' };
