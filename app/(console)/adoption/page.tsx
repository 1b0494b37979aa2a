import type { ReactNode } from 'react';
import { Adoption } from '@/components/adoption/adoption';

export const metadata = { title: 'Adoption' };

export default function AdoptionPage(): ReactNode {
  return <Adoption />;
}
