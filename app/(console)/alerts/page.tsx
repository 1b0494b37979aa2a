export { AlertsPage as default } from '@/components/operations/alerts/alerts-page';

export const metadata = { title: 'Alerts' };
