// eslint-disable-next-line @typescript-eslint/no-restricted-imports
import NextLink from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

/** Every page is rendered on request, so fetching ahead gains nothing, and costs a request for each link in view. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
