import type { ReactNode } from 'react';
import { MonthlyReport } from '@/components/adoption/report';

export const metadata = { title: 'Monthly report' };

export default function MonthlyReportPage(): ReactNode {
  return <MonthlyReport />;
}
