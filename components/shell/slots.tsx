import type { ReactNode } from 'react';
import { ModelWarning } from '@/components/catalog/search-status';

/** What features add to the right of the header, on every page. */
export function HeaderSlot(): ReactNode {
  return null;
}

/** What features say above every page, such as a `Callout` about the whole installation. */
export function BannerSlot(): ReactNode {
  return <ModelWarning />;
}
