import type { ReactNode } from 'react';
import { ModelWarning } from '@/components/catalog/search-status';
import { NoticeBell } from '@/components/notices/bell';
import { EverythingStoppedBanner } from '@/components/operations/containment/banner';
import { CandidateBanner } from '@/components/releases/banner';
import { DispatchBanner } from '@/components/restore/banner';

/** What features add to the right of the header, on every page. */
export function HeaderSlot(): ReactNode {
  return <NoticeBell />;
}

/** What features say above every page, such as a `Callout` about the whole installation. */
export function BannerSlot(): ReactNode {
  return (
    <>
      <DispatchBanner />
      <EverythingStoppedBanner />
      <CandidateBanner />
      <ModelWarning />
    </>
  );
}
