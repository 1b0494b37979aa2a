import type { ReactNode } from 'react';
import { Catalog } from '@/components/catalog/catalog';

export const metadata = { title: 'Catalog' };

export default function CatalogPage(): ReactNode {
  return <Catalog />;
}
